---
- name: Find the operating system
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", distribution]
  when: ansible_facts.os_family is undefined

- name: Install Java
  ansible.builtin.include_role:
    name: tiertune.stack._common
    tasks_from: packages
  vars:
    _common_packages: "{{ ['openssl', 'unzip'] + ([] if liberty_java_home else [_liberty_system.java]) }}"

- name: Look for Liberty
  ansible.builtin.stat:
    path: "{{ liberty_home }}/bin/server"
    get_checksum: false
    get_mime: false
    get_attributes: false
  register: _liberty_script

- name: Make the clones' group
  ansible.builtin.group:
    name: "{{ liberty_user }}"
    system: true

- name: Make the clones' user
  ansible.builtin.user:
    name: "{{ liberty_user }}"
    group: "{{ liberty_user }}"
    system: true
    home: "{{ liberty_home }}/usr/servers"
    create_home: false
    shell: /usr/sbin/nologin

- name: Install the runtime
  ansible.builtin.include_tasks: runtime.yml
  when: not _liberty_script.stat.exists and not ansible_check_mode

- name: Configure the clones
  ansible.builtin.include_tasks: clones.yml
  when: not _liberty_only_planned
