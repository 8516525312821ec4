---
version: 1
description: A balancer before two web hosts, and two application hosts with one clone each
hosts:
  lb: {groups: [web], cpus: 1, memory_mb: 1024, vars: {httpd_front: true}}
  web: {groups: [web], count: 2, cpus: 1, memory_mb: 1024}
  app: {groups: [app], count: 2, clones: 1, cpus: 2, memory_mb: 1024}
  db: {groups: [db], cpus: 2, memory_mb: 1024}
