---
- name: Create the virtual machine
  hosts: localhost
  gather_facts: false
  vars:
    folder: "{{ lookup('env', 'TIERTUNE_HOME') }}/labs/{{ lookup('env', 'TIERTUNE_LAB') }}"
  tasks:
    - name: Create it
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", "{{ playbook_dir }}/machine.py", create, "{{ folder }}"]
      changed_when: true

    - name: Add it to Molecule's inventory
      ansible.builtin.file:
        src: "{{ folder }}/inventory.yml"
        dest: "{{ molecule_ephemeral_directory }}/inventory/lab.yml"
        state: link
