---
- name: Install the stand-ins
  hosts: web
  gather_subset: [min]
  vars:
    standins: "{{ playbook_dir }}/../../tests/standins"
  tasks:
    - name: Install Apache's binary alone
      ansible.builtin.include_role:
        name: tiertune.stack._common
        tasks_from: packages
      vars:
        _common_packages: [apache2-bin]

    - name: Copy the stand-in for IBM HTTP Server
      ansible.builtin.copy:
        src: "{{ standins }}/ihs"
        dest: /root/
        mode: preserve

    - name: Lay it out and start it
      ansible.builtin.command:
        cmd: /root/ihs/install.sh
        creates: /opt/IBM/HTTPServer

    - name: Run stand-in clones
      ansible.builtin.import_tasks: ../../tests/standins/clone/install.yml

- name: Tune
  ansible.builtin.import_playbook: tune.yml
