---
- name: Find the operating system
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", distribution]
  when: ansible_facts.os_family is undefined

# The shell expands the pattern.
- name: Find the cluster # noqa: command-instead-of-shell
  ansible.builtin.shell: ls -dv {{ _postgresql_system.configs }}
  register: _postgresql_found
  changed_when: false
  check_mode: false
  failed_when: _postgresql_found.rc != 0 and not ansible_check_mode
