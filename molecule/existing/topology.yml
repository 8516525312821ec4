---
version: 1
description: One host in Debian's layout, and one in Red Hat's that also runs two applications' JVMs
hosts:
  debian: {groups: [web, db], cpus: 1, memory_mb: 2048}
  redhat: {groups: [web, app, db], cpus: 2, memory_mb: 4096, clones: 2}
