---
galaxy_info:
  author: The tiertune maintainers
  description: Steps that the other roles share
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
