---
app:
  jvm:
    Xms: 512m
    Xmx: 1g
    Xgcpolicy: gencon
    Xverbosegclog: ${WAS_INSTALL_ROOT}/gc.log,5,2000
    Dgreeting: Grüße at 3:20 PM, 'quoted' \ "twice"
  websphere:
    ThreadPool[WebContainer].maximumSize: 80
    ConnectionPool.maxConnections: 25
    DataSource.statementCacheSize: 60
    J2EEResourceProperty.resultSetHoldability: 2
    HTTPInboundChannel.readTimeout: 2m
    PluginServerClusterProperties.RetryInterval: 10
