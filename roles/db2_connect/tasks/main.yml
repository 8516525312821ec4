---
- name: Install Db2 Connect, or adopt its instance
  ansible.builtin.include_tasks: install.yml
  when: db2_connect_install | bool

- name: Tune Db2 Connect
  ansible.builtin.import_tasks: tune.yml
  when: not db2_connect_install | bool or _db2_connect_askable

- name: Start Db2 Connect
  ansible.builtin.include_tasks: start.yml
  when: db2_connect_install | bool and _db2_connect_askable
