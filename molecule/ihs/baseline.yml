---
web:
  httpd: {Timeout: 60, KeepAliveTimeout: 4, MaxRequestWorkers: 75}
  plugin:
    Server.MaxConnections: 20
    Server[node1_clone2].LoadBalanceWeight: 5
    ServerCluster.RetryInterval: 30
