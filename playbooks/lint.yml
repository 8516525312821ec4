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
        defer_failure: true
      register: _tiertune_outcome
      run_once: true

    - name: Fail unless the result is clean
      ansible.builtin.fail:
        msg: "{{ _tiertune_outcome.msg }}"
      when: _tiertune_outcome.must_fail
      run_once: true
