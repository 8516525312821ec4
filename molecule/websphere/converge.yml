---
- name: Install, tune and start
  hosts: app
  gather_facts: false
  vars:
    settings: "{{ (lookup('ansible.builtin.file', 'baseline.yml') | from_yaml).app }}"
  roles:
    - role: tiertune.stack.websphere
      websphere_install: true
      websphere_repositories: [/nowhere]
      websphere_accept_licence: true
      websphere_imcl: /opt/standin/imcl
      websphere_manager: "{{ inventory_hostname }}"
      websphere_admin_password: 'pass=$w"ord'
      websphere_settings: "{{ settings }}"
