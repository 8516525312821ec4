---
version: 1
description: A connection concentrator between the clones and the database
hosts:
  web: {groups: [web], cpus: 1, memory_mb: 1024}
  app: {groups: [app], count: 2, clones: 2, cpus: 2, memory_mb: 2048}
  gw: {groups: [gateway], cpus: 1, memory_mb: 1024}
  db: {groups: [db], cpus: 2, memory_mb: 1024}
