---
format: 1
title: The oltp baseline against the vendors' defaults
repeats: 10
side_by_side: true
with: {topology: topologies/one-clone.yml, duration: 5}
vary:
  baseline: [defaults, oltp]
