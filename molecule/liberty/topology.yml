---
version: 1
description: One application host and no database
hosts:
  app: {groups: [app], cpus: 2, memory_mb: 2048}
