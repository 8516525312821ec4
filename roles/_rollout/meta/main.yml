---
galaxy_info:
  author: The tiertune maintainers
  description: Internal. Carries out the steps of a plan on one host
  license: Apache-2.0
  min_ansible_version: "2.19"
dependencies: []
