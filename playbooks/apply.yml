---
- name: Bring the hosts to their baselines; in check mode, only plan
  ansible.builtin.import_playbook: parts/rollout.yml
  vars:
    _tiertune_command: apply
