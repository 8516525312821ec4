---
# Four clones behind a connection concentrator.
scenario:
  name: gateway
