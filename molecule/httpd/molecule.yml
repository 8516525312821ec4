---
# Real httpd before stand-in clones: a front balancer, TLS, caching, draining, and servers that others installed.
scenario:
  name: httpd
