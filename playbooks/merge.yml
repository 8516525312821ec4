---
- name: Merge slices or snapshots
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Report
      tiertune.stack.merge:
