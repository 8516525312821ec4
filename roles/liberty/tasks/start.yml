---
- name: Start the clones and wait for their applications
  tiertune.stack.liberty_clones:
    step: start
    names: "{{ _liberty_names }}"
    seconds: "{{ liberty_start_timeout | int }}"
