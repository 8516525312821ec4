---
- name: Copy the stand-in clone
  ansible.builtin.copy:
    src: "{{ standins }}/clone/standin_clone.py"
    dest: /opt/standin_clone.py
    mode: "0644"

- name: Describe its unit
  ansible.builtin.copy:
    dest: /etc/systemd/system/standin-clone@.service
    mode: "0644"
    content: |
      [Service]
      User=nobody
      ExecStart=/bin/sh -c 'exec python3 /opt/standin_clone.py {{ inventory_hostname }}_clone%i $$((9079 + %i))'

- name: Start two of them
  ansible.builtin.systemd_service:
    name: standin-clone@{{ item }}
    state: started
  loop: [1, 2]
