---
extends: oltp
app:
  liberty:
    connectionManager.minPoolSize: 12
    connectionManager.maxPoolSize: 12
gateway:
  pgbouncer:
    default_pool_size: 5
