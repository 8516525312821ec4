---
version: 1
description: The one-clone lab with a concentrator before its database
hosts:
  web: {groups: [web], cpus: 2, memory_mb: 1024}
  app: {groups: [app], clones: 1, cpus: 2, memory_mb: 1024}
  gw: {groups: [gateway], cpus: 1, memory_mb: 512}
  db: {groups: [db], cpus: 2, memory_mb: 1024}
