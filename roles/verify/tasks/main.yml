---
- name: Load the baselines
  tiertune.stack.prepare:
    command: check
    baseline: "{{ verify_baseline }}"
    hosts: "{{ ansible_play_batch }}"
  run_once: true  # noqa: run-once[task]

- name: Read stored and running values
  tiertune.stack.visit:

- name: Fail on any difference
  tiertune.stack.report:
  run_once: true  # noqa: run-once[task]
