---
- name: Load the baselines
  tiertune.stack.prepare:
    command: check
    baseline: "{{ verify_baseline }}"
    hosts: "{{ ansible_play_batch }}"
  run_once: true  # noqa: run-once[task]

- name: Read stored and running values
  tiertune.stack.visit:

- name: Compare
  tiertune.stack.report:
    defer_failure: true
  register: _verify_outcome
  run_once: true  # noqa: run-once[task]

- name: Fail unless the result is clean
  ansible.builtin.fail:
    msg: "{{ _verify_outcome.msg }}"
  when: _verify_outcome.must_fail
  run_once: true  # noqa: run-once[task]
