---
# The ibmi role, unchanged, against the stand-in in tests/standins/ibmi. No IBM i runs here.
scenario:
  name: ibmi-standin
  test_sequence: [destroy, create, prepare, check, converge, idempotence, verify, destroy]
  converge_sequence: [create, prepare, converge]
