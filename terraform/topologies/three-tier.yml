---
version: 1
description: One web host, two application hosts with two clones each, and one database host
hosts:
  web: {groups: [web], cpus: 1, memory_mb: 1024}
  app: {groups: [app], count: 2, clones: 2, cpus: 2, memory_mb: 2048}
  db: {groups: [db], cpus: 2, memory_mb: 1024}
