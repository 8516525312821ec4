---
- name: Install the stand-in
  hosts: all
  gather_facts: false
  tasks:
    - name: Copy it
      ansible.builtin.copy:
        src: "{{ playbook_dir }}/../../tests/standins/aix/aix_standin.py"
        dest: /opt/aix_standin.py
        mode: "0755"

    - name: Give it the names of AIX's commands
      ansible.builtin.command:
        cmd: /opt/aix_standin.py install /usr/local/sbin
        creates: /var/aix-standin.json

- name: Tune
  ansible.builtin.import_playbook: tiertune.stack.apply
