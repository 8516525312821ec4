---
- name: Install the fixed collector
  hosts: "{{ tiertune_hosts | default('all') }}"
  gather_facts: false
  roles:
    - tiertune.stack.collector
