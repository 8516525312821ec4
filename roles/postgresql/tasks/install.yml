---
- name: Find the operating system
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", distribution]
  when: ansible_facts.os_family is undefined

- name: Install PostgreSQL's packages
  ansible.builtin.include_role:
    name: tiertune.stack._common
    tasks_from: packages
  vars:
    _common_packages: "{{ _postgresql_system.packages }}"

- name: Make the cluster
  ansible.builtin.command:
    argv: "{{ _postgresql_system.initialise }}"
    creates: "{{ _postgresql_system.configs }}"
    chdir: /
  when: _postgresql_system.initialise | length > 0

- name: Find the cluster
  ansible.builtin.import_tasks: find.yml

- name: Set the cluster up
  when: _postgresql_config | length > 0
  block:
    # Before the includes and ALTER SYSTEM, so that a baseline can still overrule it.
    - name: Listen for the application
      ansible.builtin.blockinfile:
        path: "{{ _postgresql_config }}"
        insertafter: "^#?port = "
        marker: "# {mark} tiertune's postgresql role"
        block: |
          listen_addresses = '{{ postgresql_listen_addresses | join(',') | replace("'", "''") }}'
          port = {{ postgresql_port | int }}

    - name: Let the users in with their passwords
      ansible.builtin.blockinfile:
        path: "{{ _postgresql_config | dirname }}/pg_hba.conf"
        insertbefore: "^# TYPE "
        marker: "# {mark} tiertune's postgresql role"
        block: "{{ lookup('ansible.builtin.template', 'pg_hba.conf.j2') }}"
      register: _postgresql_access

    - name: Start the cluster, or have it read who may connect
      ansible.builtin.systemd_service:
        name: "{{ _postgresql_unit }}"
        state: "{{ 'reloaded' if _postgresql_access is changed else 'started' }}"
        enabled: "{{ true if ansible_facts.os_family != 'Debian' else omit }}"

    - name: Create users and databases
      tiertune.stack.postgresql_accounts:
        config: "{{ _postgresql_config }}"
        users: "{{ postgresql_users }}"
        databases: "{{ postgresql_databases }}"

- name: Open PostgreSQL's port
  ansible.builtin.include_role:
    name: tiertune.stack._common
    tasks_from: open_ports
  vars:
    _common_ports: ["{{ postgresql_port }}"]
