---
version: 1
description: Every tier on one host
hosts:
  host: {groups: [web, app, db], clones: 1, cpus: 2, memory_mb: 4096}
