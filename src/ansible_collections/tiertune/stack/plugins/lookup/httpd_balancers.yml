---
DOCUMENTATION:
  name: httpd_balancers
  short_description: The balancers of a web host
  description: With no term, those that the inventory implies. With a list as its term, that list, checked and in order.
  author: The tiertune maintainers (!UNKNOWN)
