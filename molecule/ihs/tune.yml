---
- name: Tune IBM HTTP Server and its plug-in
  hosts: web
  gather_facts: false
  roles:
    - role: tiertune.stack.httpd
      httpd_settings: "{{ (lookup('ansible.builtin.file', playbook_dir ~ '/baseline.yml') | from_yaml).web }}"
