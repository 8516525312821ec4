---
- name: Tune AIX
  ansible.builtin.import_tasks: tune.yml
