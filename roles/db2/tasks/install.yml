---
- name: Have an instance that listens
  ansible.builtin.import_tasks: instance.yml

# Db2 has no users of its own: it asks the operating system.
- name: Create the databases' users
  ansible.builtin.user:
    name: "{{ item.user }}"
    password: "{{ item.password | password_hash('sha512', rounds=5000) }}"
    update_password: on_create
    system: true
    create_home: false
    shell: /usr/sbin/nologin
  loop: "{{ db2_databases | selectattr('password', 'defined') }}"
  no_log: true

- name: Set the databases up
  when: _db2_askable
  block:
    - name: Make the folders for data and logs
      ansible.builtin.file:
        path: "{{ item }}"
        state: directory
        owner: "{{ db2_instance }}"
        mode: u+rwx
      loop: >-
        {{ _db2_databases | map('dict2items') | flatten | selectattr('key', 'in', ['path', 'log_path'])
           | map(attribute='value') | select | unique }}

    - name: Create the databases
      tiertune.stack.db2:
        do: create
        instance: "{{ db2_instance }}"
        databases: "{{ _db2_databases }}"

    - name: Activate them, so that their buffer pools can be tuned
      ansible.builtin.import_tasks: start.yml
