---
galaxy_info:
  author: The tiertune maintainers
  description: Fail unless the hosts meet a baseline
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
