---
- name: Start this node's members
  ansible.builtin.import_tasks: servers.yml
  vars:
    _websphere_home: "{{ _websphere_node_profile.path }}"
    _websphere_servers: "{{ _websphere_members }}"
  when: websphere_install | bool
