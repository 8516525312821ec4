---
format: 1
title: CPUs of the application host
published: IBM's System z study got 1.74x the throughput from two CPUs, 3.21x from four and 5.5x from eight.
repeats: 6
with: {topology: topologies/one-clone.yml, baseline: oltp, duration: 5, warm_up: 120}
vary:
  cpus: [1, 2]
