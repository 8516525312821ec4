---
- name: Install httpd
  ansible.builtin.include_tasks: install.yml
  when: httpd_install | bool

- name: Tune httpd
  ansible.builtin.import_tasks: tune.yml

- name: Start httpd
  ansible.builtin.include_tasks: start.yml
  when: httpd_install | bool
