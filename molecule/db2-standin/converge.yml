---
- name: Set up the database server with its role alone
  hosts: db
  gather_facts: false
  vars:
    db2_settings: "{{ (lookup('file', 'baseline.yml') | from_yaml).db }}"
    db2_restart: true
  roles: [tiertune.stack.db2]

- name: Set up the gateway with its role alone
  hosts: gateway
  gather_facts: false
  vars:
    db2_connect_settings: "{{ (lookup('file', 'baseline.yml') | from_yaml).gateway }}"
    db2_connect_restart: true
  roles: [tiertune.stack.db2_connect]
