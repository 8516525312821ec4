---
- name: Run the db2 role's explicit steps
  hosts: db
  gather_facts: false
  tasks:
    - name: Run each
      ansible.builtin.include_role:
        name: tiertune.stack.db2
        tasks_from: "{{ step }}"
      loop: [autoconfigure, statistics]
      loop_control:
        loop_var: step
      vars:
        db2_autoconfigure: {mem_percent: 80, workload_type: simple, is_populated: true}
        db2_advice_folder: "{{ folder }}"

- name: Write the hand-over
  hosts: gateway
  gather_facts: false
  tasks:
    - name: Run it
      ansible.builtin.include_role:
        name: tiertune.stack.db2_connect
        tasks_from: handover
      vars:
        db2_connect_handover_folder: "{{ folder }}"
