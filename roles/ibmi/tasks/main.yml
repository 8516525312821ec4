---
- name: Tune IBM i
  ansible.builtin.import_tasks: tune.yml
