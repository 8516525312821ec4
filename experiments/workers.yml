---
format: 1
title: Application threads behind 50 web workers
published: >-
  IBM's WebSphere 3 guide for AIX, with 50 web workers, found 30 to 55 application threads alike, and a marked drop
  at 60.
with:
  topology: topologies/one-clone.yml
  baseline: oltp
  duration: 5
  users: 64
  keep_alive: false  # with every worker busy, httpd closes kept connections, and requests on them fail
  httpd.MaxRequestWorkers+httpd.MaxSpareThreads: 50
  httpd.MinSpareThreads: 25
vary:
  liberty.executor.coreThreads+liberty.executor.maxThreads: [30, 4, 50, 60]
