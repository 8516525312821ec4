---
- name: Install WebSphere
  ansible.builtin.include_tasks: install.yml
  when: websphere_install | bool

- name: Tune WebSphere
  ansible.builtin.import_tasks: tune.yml

- name: Start WebSphere
  ansible.builtin.include_tasks: start.yml
  when: websphere_install | bool
