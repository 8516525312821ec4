---
- name: Tune the partition with its role alone
  hosts: db
  gather_facts: false
  vars:
    ibmi_settings: "{{ (lookup('file', 'baseline.yml') | from_yaml).db }}"
  roles: [tiertune.stack.ibmi]
