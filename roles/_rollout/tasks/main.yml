---
- name: Carry out this stage, or put the host back
  block:
    - name: Carry out this stage
      ansible.builtin.import_tasks: steps.yml
  rescue:
    - name: Stop the rollout
      ansible.builtin.import_tasks: halt.yml

    - name: Put the host back as it was
      vars:
        _rollout_retreating: true
      block:
        - name: Take back the steps
          ansible.builtin.import_tasks: steps.yml
      rescue:
        - name: Record that the host could not be put back
          ansible.builtin.import_tasks: halt.yml
