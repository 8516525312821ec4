---
all:
  sysctl: {net.ipv4.tcp_fin_timeout: 20, net.ipv4.tcp_keepalive_time: 300}
  # Not lower: without CAP_SYS_RESOURCE, a container cannot raise a hard limit again.
  limits: {nofile: 20000}
web:
  httpd: {KeepAliveTimeout: 3, MaxKeepAliveRequests: 500, ListenBacklog: 700, MaxRequestWorkers: 500}
app:
  jvm: {Xmx: 300m}
  liberty: {executor.maxThreads: 40}
db:
  postgresql: {work_mem: 6MB, max_connections: 80}
