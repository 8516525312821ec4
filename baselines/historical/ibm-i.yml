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
