---
- name: Read the hosts
  hosts: "{{ tiertune_hosts | default('all') }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Load the baselines
      tiertune.stack.prepare:
        command: check
      run_once: true

    - name: Read stored and running values
      tiertune.stack.visit:

    - name: Report
      tiertune.stack.report:
      run_once: true
