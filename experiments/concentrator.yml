---
format: 1
title: Concentrator size
published: >-
  IBM's Db2 Connect study found that throughput rose with the number of agents and then stayed flat: from 400 agents
  for 600 trading users, and from 100 for a warehouse mix.
with: {topology: topologies/one-clone-gateway.yml, baseline: oltp, duration: 5}
vary:
  pgbouncer.default_pool_size: [1, 2, 5, 20]
