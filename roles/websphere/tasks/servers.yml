---
- name: Start the servers that are stopped
  ansible.builtin.command:
    argv: "{{ ['/bin/sh', '-s', _websphere_home] + _websphere_servers }}"
    stdin: "{{ lookup('ansible.builtin.file', 'start.sh') }}"
  become: true
  become_user: "{{ websphere_user }}"
  register: _websphere_started
  changed_when: "'tiertune started' in _websphere_started.stdout"
