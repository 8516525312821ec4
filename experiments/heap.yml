---
format: 1
title: Heap as a share of memory
published: >-
  IBM's System z study (WebSphere 6.1, at a fixed rate) found throughput the same from 33% to 75% of a 4 GB host, and
  CPU lowest at 69%: 9% less than at 33%.
objective: cpu
side_by_side: true
with: {topology: topologies/one-clone.yml, baseline: oltp, rate: 400, duration: 5}
arms:
  69%: {jvm.Xmx+jvm.Xms: 704m}
  33%: {jvm.Xmx+jvm.Xms: 336m}
  9%: {jvm.Xmx+jvm.Xms: 96m}
