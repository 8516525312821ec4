---
- name: Find the operating system
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", distribution]
  when: ansible_facts.os_family is undefined

- name: Find the cluster
  ansible.builtin.shell: ls -dv {{ _postgresql_system.configs }}
  register: _postgresql_found
  changed_when: false
  check_mode: false
  failed_when: _postgresql_found.rc != 0 and not ansible_check_mode
