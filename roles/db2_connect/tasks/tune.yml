---
- name: Set the gateway's parameters
  tiertune.stack.tune:
    product: db2_connect
    settings: "{{ db2_connect_settings }}"
    restart: "{{ db2_connect_restart }}"
