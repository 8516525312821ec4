---
title: AIX user limits, with sizes in 512-byte blocks
products: [aix]
names: '(fsize|data|stack|rss|core|cpu|nofiles|nproc|threads)(_hard)?'
every_setting:
  needs: nothing
  min: 0
  unlimited: ["-1", unlimited]
settings:
  fsize:
    type: size
    unit: 512B
    why: The largest file. Db2 asks for no limit.
  fsize_hard:
    type: size
    unit: 512B
    why: The ceiling to which a process may raise fsize.
  data:
    type: size
    unit: 512B
    why: The data segment, which holds native memory.
  data_hard:
    type: size
    unit: 512B
    why: The ceiling to which a process may raise data.
  stack:
    type: size
    unit: 512B
    why: The first thread's stack.
  stack_hard:
    type: size
    unit: 512B
    why: The ceiling to which a process may raise stack.
  rss:
    type: size
    unit: 512B
    why: Real memory; AIX does not enforce it by default.
  rss_hard:
    type: size
    unit: 512B
    why: The ceiling to which a process may raise rss.
  core:
    type: size
    unit: 512B
    why: The largest core file.
  core_hard:
    type: size
    unit: 512B
    why: The ceiling to which a process may raise core.
  cpu:
    type: integer
    why: Seconds of CPU for one process.
  cpu_hard:
    type: integer
    why: The ceiling to which a process may raise cpu.
  nofiles:
    type: integer
    why: Open files and sockets.
  nofiles_hard:
    type: integer
    why: The ceiling to which a process may raise nofiles.
  nproc:
    type: integer
    why: Processes of the user.
  nproc_hard:
    type: integer
    why: The ceiling to which a process may raise nproc.
  threads:
    type: integer
    why: Threads in one process.
  threads_hard:
    type: integer
    why: The ceiling to which a process may raise threads.
