---
title: IBM i shared memory pools
products: [ibmi]
names: '[A-Za-z]+'
ignore_case: true
every_setting:
  needs: nothing
settings:
  SIZE:
    type: size
    unit: 1MB
    min: 1
    why: The pool's memory, taken from the base pool; every heap that runs in it must fit.
  ACTLVL:
    type: integer
    min: 1
    max: 32767
    why: Threads that may run in the pool at once; a query's share of memory shrinks as it grows.
  PAGING:
    type: enum
    choices: ["*FIXED", "*CALC"]
    default: "*FIXED"
    why: "*CALC is the expert cache, which helps disk-bound work while there is CPU to spare."
