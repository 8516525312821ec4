---
_db2_packages:
  Debian: [binutils, file, ksh, libaio1, libnuma1, libxml2]
  RedHat: [binutils, file, ksh, libaio, libstdc++, libxml2, numactl-libs, pam]
  Suse: [binutils, file, libaio1, libnuma1, libstdc++6, libxml2-2, mksh]
# In check mode an instance that would be made cannot be asked anything.
_db2_askable: "{{ _db2_profile.stat.exists or not ansible_check_mode }}"
# Passwords stay out of the steps that do not need them.
_db2_databases: >-
  {{ db2_databases | map('dict2items') | map('rejectattr', 'key', 'eq', 'password') | map('items2dict') }}
