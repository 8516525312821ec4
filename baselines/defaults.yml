---
format: 1
description: The vendors' own values for what the other baselines change, as the control in experiments.
kind: control

all:
  sysctl:
    net.core.somaxconn: {value: 4096, why: Linux's default since 5.4.}
    net.ipv4.tcp_fin_timeout: {value: 60, why: &linux Linux's default.}
    net.ipv4.tcp_keepalive_time: {value: 7200, why: *linux}
    net.ipv4.tcp_keepalive_intvl: {value: 75, why: *linux}
    net.ipv4.tcp_keepalive_probes: {value: 9, why: *linux}
    net.ipv4.tcp_slow_start_after_idle: {value: 1, why: *linux}
    net.ipv4.tcp_mtu_probing: {value: 0, why: *linux}
    vm.swappiness: {value: 60, why: *linux}

web:
  httpd:
    ServerLimit: {value: 16, why: &httpd httpd's compiled-in default.}
    ThreadsPerChild: {value: 25, why: *httpd}
    MaxRequestWorkers: {value: 400, why: *httpd}
    MinSpareThreads: {value: 75, why: *httpd}
    MaxSpareThreads: {value: 250, why: *httpd}
    ListenBacklog: {value: 511, why: *httpd}
    Timeout: {value: 60, why: *httpd}
    KeepAlive: {value: "On", why: *httpd}
    KeepAliveTimeout: {value: 5, why: *httpd}
    MaxKeepAliveRequests: {value: 100, why: *httpd}

app:
  jvm:
    Xmx:
      value: "{{ 32 * (host.memory_mb // 128) }}m"
      why: A quarter of memory, which the JVM would choose itself if it could see a container's limit.
    XX:ActiveProcessorCount: {value: "{{ host.cpus }}", why: What the JVM would find if it could see a container's limit.}
  liberty:
    connectionManager.maxPoolSize: {value: 50, why: &liberty Liberty's default.}
    connectionManager.minPoolSize: {value: 0, why: *liberty}
    connectionManager.connectionTimeout: {value: 30s, why: *liberty}
    connectionManager.maxIdleTime: {value: 30m, why: *liberty}
    dataSource.statementCacheSize: {value: 10, why: *liberty}
    httpOptions.persistTimeout: {value: 30s, why: *liberty}
    transaction.totalTranLifetimeTimeout: {value: 120s, why: *liberty}
  websphere:
    ThreadPool[WebContainer].maximumSize: {value: 50, why: &websphere WebSphere's default.}
    ConnectionPool.maxConnections: {value: 10, why: *websphere}
    ConnectionPool.minConnections: {value: 1, why: *websphere}
    ConnectionPool.connectionTimeout: {value: 180, why: *websphere}
    DataSource.statementCacheSize: {value: 10, why: *websphere}

gateway:
  pgbouncer:
    max_client_conn: {value: 100, why: &pgbouncer PgBouncer's default.}
    default_pool_size: {value: 20, why: *pgbouncer}

db:
  postgresql:
    max_connections: {value: 100, why: &postgresql PostgreSQL's default.}
    shared_buffers: {value: 128MB, why: *postgresql}
    effective_cache_size: {value: 4GB, why: *postgresql}
    work_mem: {value: 4MB, why: *postgresql}
    maintenance_work_mem: {value: 64MB, why: *postgresql}
    max_wal_size: {value: 1GB, why: *postgresql}
    checkpoint_timeout: {value: 5min, why: *postgresql}
    random_page_cost: {value: 4, why: *postgresql}
    jit: {value: "on", why: *postgresql}
    lock_timeout: {value: 0, why: *postgresql}
  db2_dbm:
    INSTANCE_MEMORY: {value: AUTOMATIC, why: &db2 Db2's default.}
    INTRA_PARALLEL: {value: "NO", why: *db2}
  db2_db:
    SELF_TUNING_MEM: {value: "ON", why: *db2}
    MAXAPPLS: {value: AUTOMATIC, why: *db2}
    LOCKTIMEOUT: {value: -1, why: *db2}
    LOGBUFSZ: {value: 256, why: *db2}
