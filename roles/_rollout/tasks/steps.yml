---
- name: List this host's steps
  tiertune.stack.step:
    do: list
  register: _rollout_list

# By number, because hosts share an include, and so run together, only while its variables are equal.
- name: Take each step
  ansible.builtin.include_tasks: step.yml
  loop: "{{ range(_rollout_list.steps | length) | list }}"
  loop_control:
    loop_var: _rollout_index
