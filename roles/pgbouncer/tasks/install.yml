---
- name: Find the operating system
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", distribution]
  when: ansible_facts.os_family is undefined

- name: Install PgBouncer's packages
  ansible.builtin.include_role:
    name: tiertune.stack._common
    tasks_from: packages
  vars:
    _common_packages: "{{ _pgbouncer_system.packages }}"

- name: See whether PgBouncer is there yet
  ansible.builtin.stat:
    path: "{{ _pgbouncer_config }}"
  register: _pgbouncer_installed
  when: ansible_check_mode

- name: Set PgBouncer up
  when: not ansible_check_mode or _pgbouncer_installed.stat.exists
  block:
    - name: Name the databases
      ansible.builtin.blockinfile:
        path: "{{ _pgbouncer_config }}"
        insertafter: '^\[databases\]'
        marker: "; {mark} tiertune's databases"
        block: "{{ lookup('ansible.builtin.template', 'databases.ini.j2') }}"
      register: _pgbouncer_routes

    # The packaged file ends in its [pgbouncer] section.
    - name: Listen for the application, and pool by transaction
      ansible.builtin.blockinfile:
        path: "{{ _pgbouncer_config }}"
        marker: "; {mark} tiertune's pgbouncer role"
        block: |
          listen_addr = {{ pgbouncer_listen_addresses | join(',') }}
          listen_port = {{ pgbouncer_port | int }}
          auth_type = scram-sha-256
          auth_file = {{ _pgbouncer_passwords }}
          pool_mode = transaction
          ignore_startup_parameters = extra_float_digits
      register: _pgbouncer_wiring

    - name: Store the users' passwords
      ansible.builtin.blockinfile:
        path: "{{ _pgbouncer_passwords }}"
        create: true
        owner: "{{ _pgbouncer_system.user }}"
        mode: "0600"
        marker: "; {mark} tiertune's users"
        block: "{{ lookup('ansible.builtin.template', 'userlist.txt.j2') }}"
      register: _pgbouncer_accounts
      no_log: true
      diff: false

    - name: Start PgBouncer, or have it read its files
      ansible.builtin.systemd_service:
        name: pgbouncer
        enabled: true
        state: >-
          {{ 'reloaded' if [_pgbouncer_routes, _pgbouncer_wiring, _pgbouncer_accounts] | select('changed') | list
             else 'started' }}

- name: Open PgBouncer's port
  ansible.builtin.include_role:
    name: tiertune.stack._common
    tasks_from: open_ports
  vars:
    _common_ports: ["{{ pgbouncer_port }}"]
