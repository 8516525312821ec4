---
- name: Make the stand-in's installation media
  hosts: db
  gather_facts: false
  tasks:
    - name: Pack it as IBM packs Db2  # noqa: command-instead-of-module (archive is not in ansible-core)
      ansible.builtin.command:
        argv: [tar, -czf, "{{ standin_media }}", --exclude=__pycache__, -C, "{{ playbook_dir }}/../../tests/standins", db2]
      delegate_to: localhost
      become: false
      changed_when: true
