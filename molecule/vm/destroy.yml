---
- name: Destroy the virtual machine
  hosts: localhost
  gather_facts: false
  vars:
    folder: "{{ lookup('env', 'TIERTUNE_HOME') }}/labs/{{ lookup('env', 'TIERTUNE_LAB') }}"
  tasks:
    - name: Destroy it
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", "{{ playbook_dir }}/machine.py", destroy, "{{ folder }}"]
      changed_when: true

    - name: Take it out of Molecule's inventory
      ansible.builtin.file:
        path: "{{ molecule_ephemeral_directory }}/inventory/lab.yml"
        state: absent
