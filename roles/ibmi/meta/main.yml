---
galaxy_info:
  author: The tiertune maintainers
  description: Tune IBM i system values, memory pools, TCP and journals
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
