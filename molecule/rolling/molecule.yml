---
# Changes to a stack that is serving requests, and runs that are cut short.
scenario:
  name: rolling
