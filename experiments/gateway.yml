---
format: 1
title: A gateway against direct connections
published: IBM's Db2 Connect study found that the gateway cost the trading application 6% to 8% of its throughput.
with: {baseline: oltp, duration: 5}
arms:
  direct: {topology: topologies/one-clone.yml}
  # PgBouncer before 1.21 cannot keep prepared statements, and losing them is part of this arm's cost.
  gateway: {topology: topologies/one-clone-gateway.yml}
