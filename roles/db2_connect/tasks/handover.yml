---
- name: Read each gateway's limit on agents
  tiertune.stack.db2:
    do: limits
    instance: "{{ db2_connect_instance }}"
  register: _db2_connect_limits

- name: Write what to ask of each z/OS administrator
  ansible.builtin.copy:
    content: "{{ item.ddf_report | tiertune.stack.zos_handover(_db2_connect_agents, item.other_connections | default(0)) }}"
    dest: "{{ db2_connect_handover_folder }}/handover-{{ item.location | lower }}.txt"
    mode: "0644"
  vars:
    # Of every gateway in the play, so that one which did not answer is an error and not a smaller sum.
    _db2_connect_agents: "{{ ansible_play_hosts_all | map('extract', hostvars, ['_db2_connect_limits', 'agents']) }}"
  loop: "{{ _db2_connect_databases | selectattr('ddf_report', 'defined') }}"
  loop_control:
    label: "{{ item.location }}"
  delegate_to: localhost
  become: false
  run_once: true  # noqa: run-once[task]
