---
format: 1
title: Connection pool size
published: IBM's WebSphere 3 guide for AIX tried pools of 1 to 10. Five was best, and one halved throughput.
side_by_side: true  # Liberty shrinks a pool only at a restart
with: {topology: topologies/one-clone.yml, baseline: oltp, duration: 5, liberty.connectionManager.minPoolSize: 0}
vary:
  liberty.connectionManager.maxPoolSize: [1, 2, 5, 20]
