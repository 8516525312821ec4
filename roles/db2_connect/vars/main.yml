---
# In check mode an instance that would be made cannot be asked anything.
_db2_connect_askable: "{{ _db2_profile.stat.exists or not ansible_check_mode }}"
# Passwords stay out of the steps that do not need them.
_db2_connect_databases: >-
  {{ db2_connect_databases | map('dict2items') | map('rejectattr', 'key', 'eq', 'bind_password') | map('items2dict') }}
