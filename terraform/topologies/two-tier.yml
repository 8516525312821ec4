---
version: 1
description: The web server and a clone on one host, and the database on another
hosts:
  app: {groups: [web, app], clones: 1, cpus: 2, memory_mb: 3072}
  db: {groups: [db], cpus: 2, memory_mb: 1024}
