---
format: 1
description: A bad starting point on purpose, for trying `tiertune tune`.
extends: oltp

web:
  httpd: {KeepAlive: "Off"}
app:
  jvm: {Xmx: 40m, Xms: 40m}
  liberty:
    connectionManager.maxPoolSize: 1
    connectionManager.minPoolSize: 0
    dataSource.statementCacheSize: 0
