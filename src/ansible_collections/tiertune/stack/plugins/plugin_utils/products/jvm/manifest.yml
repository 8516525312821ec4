---
title: Java virtual machine
kind: shared
tier: app
discovered: false
knobs:
  - setting: jvm.XX:UseG1GC+jvm.XX:UseSerialGC+jvm.XX:UseParallelGC
    ladder: true+false+false false+true+false false+false+true
    guess: false+false+true
    bottlenecks: [CPU]
  - setting: jvm.Xgcpolicy
    ladder: gencon optthruput
    guess: gencon
    bottlenecks: [CPU]
  - setting: jvm.Xmx+jvm.Xms
    ladder: 48m 64m 128m 256m 512m 768m 1g 2g 4g 8g
    guess: "512m"
    bottlenecks: [heap, memory, CPU]
  - setting: jvm.XX:UseTransparentHugePages
    ladder: false true
    guess: "true"
    bottlenecks: [CPU]
    only_if: {sysfs.kernel/mm/transparent_hugepage/enabled: madvise}
  - setting: jvm.XX:NewRatio
    ladder: 4 2 1
    guess: "2"
    bottlenecks: [heap, CPU]
terms:
  heap: jvm.Xmx
  memory: [jvm.Xmx, 'jvm.XX:MaxRAMPercentage']
per_server: [jvm.XX:HeapDumpPath, jvm.XX:ErrorFile, jvm.Xlog, jvm.Xloggc, jvm.Xverbosegclog, jvm.D*port, jvm.D*dir]
