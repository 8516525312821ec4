---
version: 1
hosts:
  bare: {groups: [driver], memory_mb: 512}
