---
galaxy_info:
  author: The tiertune maintainers
  description: Install and tune Apache httpd as a balancer, and tune IBM HTTP Server and its plug-in
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
