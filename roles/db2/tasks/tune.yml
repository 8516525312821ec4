---
- name: Set Db2's parameters
  tiertune.stack.tune:
    product: db2
    settings: "{{ db2_settings }}"
    restart: "{{ db2_restart }}"
