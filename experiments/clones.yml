---
format: 1
title: Clones on one host
published: IBM's WebSphere 3 guide for AIX advises a second clone on a host only where CPU is to spare.
repeats: 6
with: {topology: topologies/one-clone.yml, baseline: oltp, memory_mb: 2048, duration: 5, warm_up: 120}
vary:
  clones: [1, 2]
