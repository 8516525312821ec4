---
# The kernel role alone, with no baseline, on one bare host. The quickest scenario.
scenario:
  name: default
