---
- name: Install Db2, or adopt its instance
  ansible.builtin.include_tasks: install.yml
  when: db2_install | bool

# Before tuning, because buffer pools can be read only in an active database.
- name: Start Db2
  ansible.builtin.include_tasks: start.yml
  when: db2_install | bool and _db2_askable

- name: Tune Db2
  ansible.builtin.import_tasks: tune.yml
  when: not db2_install | bool or _db2_askable
