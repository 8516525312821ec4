---
galaxy_info:
  author: The tiertune maintainers
  description: Install a read-only collector that one sudoers line lets check use
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
