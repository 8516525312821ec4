---
- name: Load the sample data
  ansible.builtin.include_tasks: "{{ workload_product }}.yml"
  when: not ansible_check_mode
