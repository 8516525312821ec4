---
galaxy_info:
  author: The tiertune maintainers
  description: Tune Linux kernel parameters, resource limits, huge pages and interfaces
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
