---
- name: Lint the baselines, contacting no host
  hosts: "{{ tiertune_hosts | default('all') }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Load the baselines
      tiertune.stack.prepare:
        command: lint
      run_once: true

    - name: Run the rules
      tiertune.stack.lint:
      run_once: true
