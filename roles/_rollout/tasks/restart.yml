---
- name: Drain it at each balancer
  tiertune.stack.step:
    do: drain
  delegate_to: "{{ item }}"
  loop: "{{ _rollout_step.balancers if _rollout_due.drain else [] }}"
  # One at a time, so that two hosts cannot each take the other for the last healthy clone.
  throttle: 1

- name: Drain it with the site's own tasks
  ansible.builtin.include_tasks: "{{ tiertune_drain_tasks }}"
  when: _rollout_due.drain and tiertune_drain_tasks is defined

- name: Restart it, wait until it is healthy, and verify its values
  tiertune.stack.step:
    do: restart

- name: Prove it healthy with the site's own tasks
  ansible.builtin.include_tasks: "{{ tiertune_health_tasks }}"
  when: tiertune_health_tasks is defined

- name: Readmit it at each balancer
  tiertune.stack.step:
    do: readmit
  delegate_to: "{{ item }}"
  loop: "{{ _rollout_step.balancers if _rollout_due.readmit else [] }}"

- name: Readmit it with the site's own tasks
  ansible.builtin.include_tasks: "{{ tiertune_readmit_tasks }}"
  when: _rollout_due.readmit and tiertune_readmit_tasks is defined

- name: Record that it is back in service
  tiertune.stack.step:
    do: readmitted
  when: _rollout_due.readmit
