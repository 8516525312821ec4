---
- name: Install Liberty
  ansible.builtin.include_tasks: install.yml
  when: liberty_install | bool

- name: Tune Liberty
  ansible.builtin.import_tasks: tune.yml
  when: not _liberty_only_planned

- name: Start Liberty
  ansible.builtin.include_tasks: start.yml
  when: liberty_install | bool and not _liberty_only_planned
