---
galaxy_info:
  author: The tiertune maintainers
  description: Install or adopt, and tune, a Db2 Connect gateway
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
