---
- name: Undo one change from the hosts' journals; in check mode, only plan
  ansible.builtin.import_playbook: parts/rollout.yml
  vars:
    _tiertune_command: rollback
