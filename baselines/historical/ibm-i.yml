---
# IBM, "iSeries Performance Capabilities Reference, i5/OS V5R3" (2005) and "Tuning Batch Jobs (Case Study)" (about 2002).
#
# The Classic JVM's settings (CRTJVAPGM, os400.jit.mmi.threshold, os400.define.class.cache.*) went with IBM i 7.1, and
# TCPONLY with its adapters; they have no successor, and are left out.
format: 1
kind: historical
description: Historical. The advice of the V5R3 performance reference and of the batch journaling study for IBM i.

web:
  httpd:
    KeepAlive: {value: "On", why: About 40% more requests a second for small files.}
    HostnameLookups: {value: "Off", why: Saves a DNS query for each request.}

app:
  liberty:
    properties.db2.i.toolbox.blockSize: {value: 32, why: "The default, in KB; raise it for large results."}
    properties.db2.i.toolbox.dataCompression: {value: true, why: "Less latency, for more CPU."}
    properties.db2.i.toolbox.extendedDynamic:
      value: true
      why: Keeps statements in a package, which properties.db2.i.toolbox.package must name. Less needed today.

db:
  ibmi_sysval:
    QPFRADJ: {value: 3, why: Pools resize themselves while the system runs.}
    QPRCMLTTSK: {value: 1, why: Hardware threads added 10 to 25% of throughput.}
    QDYNPTYSCD: {value: 1, why: Priorities adjust within their bands.}
    QDYNPTYADJ: {value: 1, why: Interactive jobs yield to batch work.}
  ibmi_pool[BASE]:
    PAGING: {value: "*CALC", why: The expert cache helps disk-bound work while CPU is under 60%.}
  ibmi_tcp:
    TCPRCVBUF: {value: 64kB, why: The default was then 8 kB.}
    TCPSNDBUF: {value: 64kB, why: The default was then 8 kB.}
  ibmi_journal:
    JRNCACHE: {value: "*YES", why: "The batch took 1,433 s, not 9,773 s. A crash can lose changes: commit in batches instead."}
    RCVSIZOPT: {value: "*MAXOPT1 *RMVINTENT *MINFIXLEN", why: "Larger receivers over more arms, and 5% less to write."}
    MINENTDTA: {value: "*FILE", why: Receivers were 35% smaller at one site.}
    MNGRCV: {value: "*SYSTEM", why: The system swaps receivers sooner than an operator.}
    OMTJRNE: {value: "*OPNCLO", why: Recovery does not use the entries for open and close.}
