---
galaxy_info:
  author: The tiertune maintainers
  description: Install Open Liberty clones and tune Liberty servers and their JVMs
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
