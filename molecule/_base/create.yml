---
- name: Create the scenario's hosts with the Terraform module
  hosts: localhost
  gather_facts: false
  vars:
    baseline: "{{ molecule_scenario_directory }}/baseline.yml"
  tasks:
    - name: Build bare hosts
      ansible.builtin.command:
        argv: "{{ words + (['--baseline', baseline] if baseline is file else []) }}"
      vars:
        words:
          - tiertune
          - up
          - --hosts-only
          - --name={{ lookup('env', 'TIERTUNE_LAB') }}
          - "{{ molecule_scenario_directory }}/topology.yml"
      changed_when: true

    - name: Add them to Molecule's inventory
      ansible.builtin.file:
        src: "{{ lookup('env', 'TIERTUNE_HOME') }}/labs/{{ lookup('env', 'TIERTUNE_LAB') }}/inventory.yml"
        dest: "{{ molecule_ephemeral_directory }}/inventory/lab.yml"
        state: link
