---
format: 1
title: Keep-alive, with and without TLS
published: IBM's WebSphere 3 guide for AIX advises keep-alive with a short timeout, and gives no measurement.
with: {topology: topologies/one-clone.yml, baseline: oltp, duration: 5}
arms:
  kept: {httpd.KeepAlive: "On"}
  closed: {httpd.KeepAlive: "Off"}
  TLS, closed: {httpd.KeepAlive: "Off", tls: "on"}
  TLS, kept: {httpd.KeepAlive: "On", tls: "on"}
