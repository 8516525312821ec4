---
- name: Start each product of this tier
  ansible.builtin.include_role:
    name: tiertune.stack.{{ _tiertune_role }}
    tasks_from: start
  loop: "{{ _tiertune_roles.start[_tiertune_tier] }}"
  loop_control:
    loop_var: _tiertune_role
