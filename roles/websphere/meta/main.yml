---
galaxy_info:
  author: The tiertune maintainers
  description: Install and tune traditional WebSphere Application Server
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
