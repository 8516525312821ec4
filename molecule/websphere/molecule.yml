---
# The websphere role against a stand-in, not WebSphere. Each host is a cell of its own: the scripts run under
# Jython 2.1 (as in 8.5.5) on app1, and under Jython 2.7 (as in 9) on app2.
scenario:
  name: websphere
  converge_sequence: [create, prepare, converge]
  test_sequence: [destroy, create, prepare, check, converge, idempotence, verify, destroy]
