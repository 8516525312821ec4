---
- name: Install WebSphere
  ansible.builtin.include_tasks: install.yml
  when: websphere_install | bool

- name: Tune WebSphere
  ansible.builtin.import_tasks: tune.yml
  when: not _websphere_only_planned

- name: Start WebSphere
  ansible.builtin.include_tasks: start.yml
  when: websphere_install | bool and not _websphere_only_planned
