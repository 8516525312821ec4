---
DOCUMENTATION:
  name: liberty_database
  short_description: How an application host reaches its database
  description: The driver, host, port and driver properties that the inventory implies, or nothing if there is no database.
  author: The tiertune maintainers (!UNKNOWN)
