---
- name: Remove the scenario's hosts
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Take them out of Molecule's inventory
      ansible.builtin.file:
        path: "{{ molecule_ephemeral_directory }}/inventory/lab.yml"
        state: absent

    - name: Take the lab down
      ansible.builtin.command:
        argv: [tiertune, down, "--name={{ lookup('env', 'TIERTUNE_LAB') }}"]
      register: down
      changed_when: "'is gone' in down.stdout"
