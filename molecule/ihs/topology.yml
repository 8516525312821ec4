---
version: 1
description: One host with a stand-in for IBM HTTP Server
hosts:
  web: {groups: [web], cpus: 1, memory_mb: 512, vars: {httpd_install: false}}
