---
- name: Start the PgBouncer service
  ansible.builtin.systemd_service:
    name: pgbouncer
    state: started
  when: not ansible_check_mode
