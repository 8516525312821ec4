---
title: AIX scheduler tunables (schedo)
products: [aix]
names: '[A-Za-z][\w%]*'
every_setting:
  needs: nothing
settings:
  vpm_xvcpus:
    type: integer
    min: -1
    default: 0
    why: Virtual processors kept awake beyond what the load needs; -1 turns folding off.
  vpm_fold_policy:
    type: integer
    min: 0
    max: 15
    default: 1
    why: In which kinds of partition idle virtual processors are folded away.
  vpm_throughput_mode:
    type: integer
    min: 0
    max: 8
    default: 0
    why: How many threads of a core are used before the next core; more saves CPU, and adds latency.
