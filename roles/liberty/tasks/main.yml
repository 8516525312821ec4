---
- name: Install Liberty
  ansible.builtin.include_tasks: install.yml
  when: liberty_install | bool

- name: Tune Liberty
  ansible.builtin.import_tasks: tune.yml

- name: Start Liberty
  ansible.builtin.include_tasks: start.yml
  when: liberty_install | bool
