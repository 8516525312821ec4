---
# IBM Redbook SG24-5657-00, "WebSphere V3 Performance Tuning Guide" (2000): AIX 4.3, IBM HTTP Server 1.3.6,
# WebSphere 3.02, JDK 1.1.6, DB2 6.1, on hosts with 512 MB. Needs tiertune_products httpd, websphere and db2.
#
# Where WebSphere has renamed a setting, it stands here under today's name. The OSE queue, the orphan timeout and the
# statement key cache have no successor, and are left out.
format: 1
kind: historical
description: Historical. The values that the WebSphere V3 tuning guide tested or advised on AIX.

all:
  aix_no:
    sb_max: {value: 262144, why: "From the SPECweb96 runs that the book quotes. Below today's default of 1 MB."}
    somaxconn: {value: 8192, why: The lower of the two backlogs in those runs.}
    tcp_sendspace: {value: 28000, why: Enough for their small files. Far too low for a fast link.}
    tcp_recvspace: {value: 28000, why: As the send buffer. Far too low for a fast link.}
    udp_sendspace: {value: 65536, why: "The largest datagram. The book's receive buffer of ten times this exceeds its sb_max."}
    rfc1323: {value: 1, why: Allows windows above 64 KB.}
    tcp_timewait: {value: 5, why: "From those runs. Harmful: it holds ports for 75 s in place of 15."}
    nbc_limit: {value: 393216, why: "Kilobytes for the kernel's cache of static files."}
    nbc_max_cache: {value: 100000, why: The largest file in that cache.}
    nbc_pseg: {value: 20000, why: Segments for larger files.}
    nbc_pseg_limit: {value: 10000, why: Kilobytes in those segments.}

web:
  httpd:
    MaxClients: {value: 50, why: "The book's starting point, with a process for each. Today that is too few."}
    StartServers: {value: 50, why: "As many as MaxClients, so that none starts under load. Pointless with threads."}
    MaxSpareServers: {value: 50, why: "As many as MaxClients, so that none ends. Obsolete: use MaxSpareThreads."}
    MaxRequestsPerChild: {value: 10000, why: High enough to keep restarts of a stable server rare.}
    ListenBacklog: {value: 511, why: The default was enough.}
    KeepAlive: {value: "On", why: Saves a connection for each request.}
    KeepAliveTimeout: {value: 3, why: An idle client held a whole process. In the event MPM it holds no worker.}
    MaxKeepAliveRequests: {value: 0, why: No limit.}
    HostnameLookups: {value: "Off", why: Saves a DNS query for each connection.}
    AfpaEnable: {value: "On", why: "The kernel's cache doubled static throughput. Withdrawn: use mod_cache."}

app:
  jvm:
    Xmx: {value: 192m, why: The best that was tested with 512 MB. Far too small today.}
    Xms: {value: 96m, why: "Half of the largest heap, by the book's rule."}
    Xss: {value: 819200, why: Half of this cost 16%; with twice this no more threads could start.}
    Xoss: {value: 819200, why: "The Java stack, apart from the native one. Obsolete: Xss covers it."}
  websphere:
    ThreadPool[WebContainer].minimumSize: {value: 50, why: Version 3 had one figure for both ends.}
    ThreadPool[WebContainer].maximumSize: {value: 50, why: "Then Max Connections: at most MaxClients, as 60 was slower."}
    ConnectionPool.minConnections: {value: 1, why: The default.}
    ConnectionPool.maxConnections: {value: 5, why: "The best of 1, 3, 5, 7 and 10; a pool of 1 halved throughput."}
    ConnectionPool.connectionTimeout: {value: 10, why: The book advises 1 to 10 s in place of 300.}
    DataSource.statementCacheSize:
      value: 200
      why: Two statements x 100 clients, for the whole server. Today it counts for each connection, so 2 would do.
    EJBCache.cacheSize: {value: 2047, why: The default; nothing changed until it fell to about 20.}
    EJBCache.cleanupInterval: {value: 1000, why: The default.}
    ObjectRequestBroker.noLocalCopies: {value: true, why: Over 10% faster. A bean can then alter its caller's objects.}
    Security.cacheTimeout: {value: 6000, why: "40% faster, as it never expired in a run. Slow to revoke: use 600."}
    TuningParams.invalidationTimeout: {value: 10, why: "In minutes; abandoned sessions leave the heap sooner."}

db:
  db2_db:
    BUFFPAGE: {value: 2000, why: "No more physical reads, and 2% faster. Obsolete: size the pool in db2_bufferpool."}
    APPLHEAPSZ: {value: 512, why: "5% faster than 128 pages. Today: AUTOMATIC."}
    LOCKLIST: {value: 200, why: "5% faster than 100 pages, with fewer lock waits. Today: AUTOMATIC."}
    MAXLOCKS: {value: 10, why: "The default. Today: AUTOMATIC."}
    MAXAPPLS: {value: 40, why: "The default, which must cover pool x clones. Today: AUTOMATIC."}
    DFT_DEGREE: {value: 1, why: Letting Db2 choose cost 36%.}
  db2_dbm:
    INTRA_PARALLEL: {value: "NO", why: Short transactions gain nothing from it.}
    MAXAGENTS: {value: 200, why: "The default. Gone since Db2 9.5: use MAX_COORDAGENTS and MAX_CONNECTIONS."}
