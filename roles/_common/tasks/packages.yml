---
# Installs _common_packages and starts none of their services.
- name: Carry packages from the controller
  tiertune.stack.carry_packages:
    names: "{{ _common_packages }}"
  when: _common_package_source == 'controller'

- name: Use the host's own repositories
  ansible.builtin.include_tasks: repositories.yml
  when: _common_package_source != 'controller'
