---
version: 1
description: Two clones that keep their sessions in the database
vars:
  tiertune_session_database: true
hosts:
  web: {groups: [web], cpus: 1, memory_mb: 1024}
  app: {groups: [app], clones: 2, cpus: 2, memory_mb: 2048}
  db: {groups: [db], cpus: 2, memory_mb: 1024}
