---
# The liberty role on its own, with IBM's JDBC drivers, and a server that someone else started by hand.
scenario:
  name: liberty
