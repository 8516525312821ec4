---
- name: Find the cluster
  ansible.builtin.include_tasks: find.yml
  when: _postgresql_found is undefined

# The unit returns once the server accepts connections.
- name: Start the cluster
  ansible.builtin.systemd_service:
    name: "{{ _postgresql_unit }}"
    state: started
  when: _postgresql_config | length > 0
