---
- name: Start the instance and activate its databases
  tiertune.stack.db2:
    do: start
    instance: "{{ db2_instance }}"
    databases: "{{ _db2_databases }}"
