---
title: Linux network interfaces
products: [kernel]
names: mtu|txqueuelen
ignore_case: true
settings:
  mtu:
    type: integer
    min: 576
    max: 65535
    default: 1500
    needs: restart
    why: Larger frames cost less CPU a byte, but only if every hop takes them. A change can reset the link.
  txqueuelen:
    type: integer
    min: 0
    max: 1000000
    default: 1000
    needs: nothing
    why: Packets that may wait to be sent; too few drops bursts on a fast link.
