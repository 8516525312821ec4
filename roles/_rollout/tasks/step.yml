---
- name: Have each role write its settings
  ansible.builtin.include_role:
    name: tiertune.stack.{{ _rollout_product }}
    tasks_from: tune
  loop: "{{ _rollout_step.products }}"
  loop_control:
    loop_var: _rollout_product

- name: Undo from the journal
  tiertune.stack.step:
    do: undo
  when: _rollout_step.undo

- name: See from running values whether a restart is due
  tiertune.stack.step:
    do: decide
  register: _rollout_due
  when: _rollout_step.service is not none

- name: Restart the service
  ansible.builtin.include_tasks: restart.yml
  when: _rollout_due.disturb | default(false)
