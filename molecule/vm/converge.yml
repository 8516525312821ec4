---
- name: Apply the baseline
  ansible.builtin.import_playbook: tiertune.stack.apply
  vars:
    tiertune_restart: db
