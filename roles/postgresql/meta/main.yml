---
galaxy_info:
  author: The tiertune maintainers
  description: Install and tune PostgreSQL
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
