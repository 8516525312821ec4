---
- name: "{{ _tiertune_title | default('Carry out a stage') }}"
  hosts: "{{ hostvars.localhost._tiertune_route.hosts[_tiertune_stage] | default('!all', true) }}"
  serial: "{{ hostvars.localhost._tiertune_route.serial[_tiertune_stage] | default(1) }}"
  order: inventory
  gather_facts: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Carry out the steps
      ansible.builtin.import_role:
        name: tiertune.stack._rollout
