---
# IBM, "WebSphere on IBM System z 64-bit and 31-bit studies with J2EE workloads": WebSphere 6.1, DB2 9.5, SLES 10.
# One application server (8 GB, 1 to 8 CPUs) and one database (8 GB, 4 CPUs). Needs tiertune_products websphere and db2.
#
# The study also put the log on a volume of its own (db2_db.NEWLOGPATH, whose path is yours to give), and after loading
# ran AUTOCONFIGURE (mem_percent 80, workload_type simple, num_stmts 60, tpm 2000, is_populated yes, num_local_apps 0,
# num_remote_apps 100, isolation rs, bp_resizeable yes) for database and instance, then statistics on all tables.
format: 1
kind: historical
description: Historical. The 64-bit J2EE benchmark on Linux on Z, with values that are unsafe in production.

driver:
  sysctl:
    net.core.netdev_max_backlog: {value: 20000, why: The driver must not drop replies.}
    net.core.somaxconn: {value: 20000, why: The driver's agents connect to each other in bursts.}
    net.ipv4.tcp_fin_timeout: {value: 30, why: Frees half-closed sockets sooner.}
    net.ipv4.tcp_syn_retries: {value: 20, why: "A run was not to fail on a lost SYN. Harmful today: use 6."}
    net.ipv4.tcp_synack_retries: {value: 20, why: "A run was not to fail on a lost reply. Harmful today: use 5."}
    net.ipv4.conf.all.arp_ignore: {value: 3, why: The driver had several addresses.}
    net.ipv4.conf.all.arp_announce: {value: 2, why: The driver had several addresses.}
  limits:
    nofile: {value: 50000, why: Each simulated user holds a connection.}

app:
  sysctl:
    vm.swappiness: {value: 0, why: "Kept the heap in memory. Today 0 invites the OOM killer: use 1 to 10."}
  jvm:
    Xms: {value: 6144m, why: A heap of fixed size.}
    Xmx: {value: 6144m, why: 75% of RAM; 70 to 75% cost the least CPU.}
    verbose:gc: {value: true, why: The collector's log was part of each run's record.}
    Xgcpolicy: {value: gencon, why: Most objects live for one request. It is the default today.}
    Xmo: {value: 2048m, why: The old generation; the rest of the heap is nursery.}
    Xnoclassgc: {value: true, why: "Saved unloading classes. Obsolete: leave it off."}
    Xss: {value: 128k, why: Small stacks. HotSpot refuses so little.}
    Xcodecache: {value: 16m, why: Compiled code in large blocks.}
    Xgcthreads: {value: 4, why: The same number of collector threads at every CPU count.}
    Dcom.ibm.ws.pm.batch: {value: "true", why: Entity beans' updates go to the database in batches.}
    Dcom.ibm.ws.pm.deferredcreate: {value: "true", why: A new entity bean is inserted once its fields are set.}
    Dcom.ibm.CORBA.FragmentSize: {value: 3000, why: Most ORB messages fit in one fragment.}
    Djava.net.preferIPv4Stack: {value: true, why: The network was IPv4 only.}
    Dsun.net.inetaddr.ttl: {value: 0, why: "No caching of names. Harmful today: use 30."}
  websphere:
    ConnectionPool.minConnections: {value: 100, why: A pool of fixed size.}
    ConnectionPool.maxConnections: {value: 100, why: No thread waits for a connection.}
    ConnectionPool.connectionTimeout: {value: 0, why: "Waits for ever. Unsafe: use 10. In Liberty 0 does not wait at all."}
    ConnectionPool.reapTime: {value: 0, why: No pool maintenance during a run.}
    ConnectionPool.unusedTimeout: {value: 0, why: Idle connections stay.}
    ConnectionPool.agedTimeout: {value: 0, why: Old connections stay.}
    DataSource.statementCacheSize: {value: 60, why: The number of distinct statements.}
    J2EEResourceProperty.jmsOnePhaseOptimization: {value: true, why: Messages and entity beans share one commit.}
    ThreadPool[WebContainer].minimumSize: {value: 35, why: A pool of fixed size.}
    ThreadPool[WebContainer].maximumSize: {value: 35, why: Enough to keep 8 CPUs busy.}
    ThreadPool[ORB.thread.pool].minimumSize: {value: 15, why: A pool of fixed size.}
    ThreadPool[ORB.thread.pool].maximumSize: {value: 15, why: Serves the remote EJB calls.}
    ThreadPool[Default].minimumSize: {value: 10, why: A pool of fixed size.}
    ThreadPool[Default].maximumSize: {value: 10, why: Serves the message-driven beans.}
    ThreadPool.inactivityTimeout: {value: 3500, why: In milliseconds; it has no effect on pools of fixed size.}
    HTTPInboundChannel.readTimeout: {value: 6000, why: "No timeout during a run. Harmful in production: use 60."}
    HTTPInboundChannel.writeTimeout: {value: 6000, why: "No timeout during a run. Harmful in production: use 60."}
    HTTPInboundChannel.persistentTimeout: {value: 3000, why: "Drivers never reconnect. Harmful in production: use 30."}
    HTTPInboundChannel.maximumPersistentRequests: {value: -1, why: Drivers never reconnect.}
    EJBCache.cacheSize: {value: 16533, why: Holds every bean in use.}
    TransactionService.totalTranLifetimeTimeout: {value: 0, why: "No timeout during a run. Unsafe: use 60 to 120."}
    TransactionService.clientInactivityTimeout: {value: 0, why: "No timeout during a run. Unsafe: use 60."}
    Security.enforceJava2Security: {value: false, why: "Permission checks cost CPU. Off, code has every permission."}

db:
  sysctl:
    kernel.sem: {value: 250 32000 32 4096, why: "More semaphore sets. Db2 raises these itself today: give a minimum."}
    vm.swappiness: {value: 0, why: "Kept the buffer pool in memory. Today 0 invites the OOM killer: use 1 to 10."}
  db2_db:
    LOGFILSIZ: {value: 65535, why: "4 KB pages, so 256 MB a file."}
    LOGPRIMARY: {value: 40, why: "10 GB of log in all; the paper takes pages for kilobytes and says 2.6 GB."}
  db2_bufferpool:
    IBMDEFAULTBP:
      value: 975000
      why: 4 KB pages, so 3.7 GB, not the paper's 975 MB. There it was a starting size for AUTOMATIC; its appendix has 675000.
