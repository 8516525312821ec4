---
version: 1
description: One host a tier and one clone, so that a trial restarts and warms up a single JVM
hosts:
  web: {groups: [web], cpus: 2, memory_mb: 1024}
  app: {groups: [app], clones: 1, cpus: 2, memory_mb: 1024}
  db: {groups: [db], cpus: 2, memory_mb: 1024}
vars:
  tiertune_tls: true
