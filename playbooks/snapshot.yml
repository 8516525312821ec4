---
- name: Read the hosts
  hosts: "{{ tiertune_hosts | default('all') }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Load the inventory
      tiertune.stack.prepare:
        command: snapshot
      run_once: true

    - name: Read stored and running values
      tiertune.stack.visit:

    - name: Save the snapshot
      tiertune.stack.report:
      run_once: true
