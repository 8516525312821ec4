---
- name: Install the stand-in
  hosts: db
  gather_facts: false
  tasks:
    - name: Copy it under both names
      ansible.builtin.copy:
        src: ../../tests/standins/ibmi/ibmi_standin.py
        dest: "{{ item | dirname }}/"
        mode: "0755"
      loop: &programs [/QOpenSys/pkgs/bin/db2util, /QOpenSys/usr/bin/system]

    - name: Name it
      ansible.builtin.file:
        src: ibmi_standin.py
        dest: "{{ item }}"
        state: link
      loop: *programs
