---
format: 1
description: "Hosts that generate load, which must not be the bottleneck. Add it to another: extends: [oltp, load-driver]."

driver:
  sysctl:
    net.ipv4.ip_local_port_range: {value: 10240 65535, why: Each connection to the front door takes a port.}
    net.ipv4.tcp_tw_reuse: {value: 1, why: "Without it, 900 new connections a second use up every port."}
    net.ipv4.tcp_fin_timeout: {value: 30, why: Frees the sockets of peers that never close their side.}
    net.ipv4.tcp_slow_start_after_idle: {value: 0, why: Think time does not slow the next request.}
    net.core.netdev_max_backlog: {min: 20000, why: A reply that the driver drops would count against the server.}
  limits:
    nofile:
      min: "{{ (8 * host.memory_mb) | clamp(16384, 262144) }}"
      why: Each simulated user holds a connection.
