---
galaxy_info:
  author: The tiertune maintainers
  description: Load the sample application's schema and data
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
