---
# The 31-bit runs of the same study. Declare tiertune_options: {bits: 31, mapped_base: true}; the second says that the
# start script writes 268435456 to /proc/self/mapped_base, without which the heap ends at 768 MB.
format: 1
kind: historical
description: Historical. The 31-bit runs of the J2EE benchmark on Linux on Z.
extends: historical/j2ee-linux-z

app:
  jvm:
    Xms: {value: 1024m, why: A heap of fixed size.}
    Xmx: {value: 1024m, why: All that 31 bits leave room for. A 64-bit JVM has no such ceiling.}
    Xmo: {value: 768m, why: The old generation; the rest of the heap is nursery.}
