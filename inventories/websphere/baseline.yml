---
extends: oltp
app:
  jvm:
    Xms: 2g
    Xmx: 2g
    Xgcpolicy: gencon
    Xverbosegclog: ${SERVER_LOG_ROOT}/gc.%seq.log,5,20000
  websphere:
    ConnectionPool[jdbc/orders].maxConnections: 30
    DataSource[jdbc/orders].statementCacheSize: 100
    # WebSphere generates plugin-cfg.xml from these.
    WebserverPluginSettings.ServerIOTimeout: 2m
    PluginServerClusterProperties.RetryInterval: 30s
