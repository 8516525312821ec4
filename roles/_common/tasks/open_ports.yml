---
# Opens the TCP ports in _common_ports, now and after a reboot, on a host that runs firewalld.
- name: Open ports in firewalld
  ansible.builtin.script: open-ports.sh {{ _common_ports | map('string') | map('quote') | join(' ') }}
  register: _common_opened
  changed_when: "'opened' in _common_opened.stdout"
  when: _common_firewall | bool
