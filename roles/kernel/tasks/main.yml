---
- name: Tune the kernel
  ansible.builtin.import_tasks: tune.yml
