---
version: 1
description: Three clones on one application host
hosts:
  web: {groups: [web], cpus: 1, memory_mb: 1024}
  app: {groups: [app], clones: 3, cpus: 2, memory_mb: 3072}
  db: {groups: [db], cpus: 2, memory_mb: 1024}
