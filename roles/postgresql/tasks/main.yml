---
- name: Install PostgreSQL
  ansible.builtin.include_tasks: install.yml
  when: postgresql_install | bool

- name: Tune PostgreSQL
  ansible.builtin.import_tasks: tune.yml

- name: Start PostgreSQL
  ansible.builtin.include_tasks: start.yml
  when: postgresql_install | bool
