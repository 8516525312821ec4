---
# The httpd role, unchanged, on a stand-in for IBM HTTP Server and its plug-in (tests/standins/ihs).
scenario:
  name: ihs
