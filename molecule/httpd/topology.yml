---
version: 1
description: A front balancer, a web host with every feature on, a stock web host, and two stand-in clones
hosts:
  lb: {groups: [web], cpus: 1, memory_mb: 512, vars: {httpd_front: true}}
  web:
    groups: [web]
    cpus: 1
    memory_mb: 512
    ports: [80, 443]
    vars: {httpd_tls: true, httpd_compression: true, httpd_static_cache: true}
  stock: {groups: [web], cpus: 1, memory_mb: 512, vars: {tiertune_stack: other}}
  app: {groups: [app], clones: 2, cpus: 1, memory_mb: 512}
