---
# Three tiers on a real Db2. It needs IBM's image and your consent: see docs/products/db2-unconfirmed.md.
scenario:
  name: db2
