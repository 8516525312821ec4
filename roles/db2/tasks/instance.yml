---
# Shared with db2_connect. An instance that exists is adopted: its software, users and way of starting are left alone.
- name: Look for the instance
  ansible.builtin.stat:
    path: ~{{ db2_instance }}/sqllib/db2profile
    get_checksum: false
  register: _db2_profile

- name: Make the instance
  ansible.builtin.include_tasks: new_instance.yml
  when: not _db2_profile.stat.exists

- name: Give it a TCP listener, unless it has one
  tiertune.stack.db2:
    do: listen
    instance: "{{ db2_instance }}"
    port: "{{ db2_port | int }}"
  when: _db2_askable
