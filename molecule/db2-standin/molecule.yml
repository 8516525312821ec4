---
# The db2 and db2_connect roles, unchanged, against the stand-in in tests/standins/db2. No Db2 runs here.
scenario:
  name: db2-standin
  test_sequence: [destroy, create, prepare, check, converge, idempotence, verify, destroy]
  converge_sequence: [create, prepare, converge]
  check_sequence: [destroy, create, prepare, check, destroy]
