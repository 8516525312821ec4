---
_websphere_manager_profile:
  name: Dmgr01
  path: "{{ websphere_root }}/profiles/Dmgr01"
  process: dmgr
_websphere_node_profile:
  name: Custom01
  path: "{{ websphere_root }}/profiles/Custom01"
  process: nodeagent
_websphere_members: "{{ range(1, websphere_clones | int + 1) | map('regex_replace', '^', 'clone') | list }}"
# Printable ASCII but for the backslash, which a Java properties file would take as an escape.
_websphere_password_form: '[!-\[\]-~]+\Z'
_websphere_name_form: '[\w.-]+\Z'

# In check mode on a new host, there is nothing yet for the later tasks to look at.
_websphere_only_planned: >-
  {{ ansible_check_mode and (_websphere_account | default({}) is changed or _websphere_installed | default({}) is changed) }}
