---
format: 1
title: Statement cache size
published: >-
  IBM's WebSphere 3 guide for AIX saw a clear gain until the cache held every statement, and none beyond. The System z
  study sized it to the number of distinct statements.
with: {topology: topologies/one-clone.yml, baseline: oltp, duration: 5}
vary:
  liberty.dataSource.statementCacheSize: [0, 10, 60]
