---
# Servers that someone else set up: stock packages, an owner's edits, and no tiertune in their past.
scenario:
  name: existing
  test_sequence: [destroy, create, converge, verify, destroy]
