---
format: 1
title: The oltp baseline against the vendors' defaults
repeats: 6
with: {topology: topologies/one-clone.yml, duration: 15, users: 64}
vary:
  baseline: [defaults, oltp]
