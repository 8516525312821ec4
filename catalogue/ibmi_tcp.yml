---
title: IBM i TCP attributes (CHGTCPA)
products: [ibmi]
names: '[A-Za-z][A-Za-z0-9]{1,9}'
ignore_case: true
every_setting:
  needs: nothing
settings:
  TCPRCVBUF:
    type: size
    min: 512
    max: 8388608
    default: 65535
    why: The receive buffer of new connections; bulk transfers gain up to about 1 MB.
  TCPSNDBUF:
    type: size
    min: 512
    max: 8388608
    default: 65535
    why: The send buffer of new connections.
  TCPCLOTIMO:
    type: duration
    unit: s
    min: 0
    max: 14400
    default: 120
    why: How long a closed connection holds its port, which bounds new connections a second from one client.
