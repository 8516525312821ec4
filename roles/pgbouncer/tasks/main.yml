---
- name: Install PgBouncer
  ansible.builtin.include_tasks: install.yml
  when: pgbouncer_install | bool

- name: Tune PgBouncer
  ansible.builtin.import_tasks: tune.yml

- name: Start PgBouncer
  ansible.builtin.include_tasks: start.yml
  when: pgbouncer_install | bool
