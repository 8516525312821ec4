---
# HTTP sessions kept in the database.
scenario:
  name: sessions
