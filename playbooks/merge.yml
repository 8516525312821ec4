---
- name: Merge slices or snapshots
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Report
      tiertune.stack.merge:
        defer_failure: true
      register: _tiertune_outcome

    - name: Fail unless the result is clean
      ansible.builtin.fail:
        msg: "{{ _tiertune_outcome.msg }}"
      when: _tiertune_outcome.must_fail
