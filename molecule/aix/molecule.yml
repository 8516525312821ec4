---
# The aix role, unchanged, on a stand-in for AIX's commands (tests/standins/aix).
scenario:
  name: aix
