---
galaxy_info:
  author: The tiertune maintainers
  description: Tune AIX network, memory, I/O and scheduler options, devices and user limits
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
