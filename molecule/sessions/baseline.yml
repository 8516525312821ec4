---
extends: oltp
app:
  liberty:
    connectionManager[sessions].maxPoolSize: 5
    httpSessionDatabase.writeContents: ALL_SESSION_ATTRIBUTES
