---
- name: Record the failure
  tiertune.stack.step:
    do: halt
    reason: "{{ (_rollout_failed_items | first | default(ansible_failed_result)).msg | default(ansible_failed_task.name) }}"
  vars:
    _rollout_failed_items: "{{ ansible_failed_result.results | default([]) | select('failed') }}"
