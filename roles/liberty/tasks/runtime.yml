---
- name: Fetch Open Liberty
  tiertune.stack.artifact:
    name: openliberty
  register: _liberty_runtime
  when: liberty_archive == ''

- name: Make a folder to unpack in
  ansible.builtin.file:
    path: "{{ _liberty_staging }}"
    state: directory
    mode: "0700"

- name: Copy Liberty
  ansible.builtin.copy:
    src: "{{ liberty_archive or _liberty_runtime.path }}"
    dest: "{{ _liberty_staging }}/liberty.zip"
    mode: "0600"

- name: Unpack Liberty
  ansible.builtin.script: unpack.sh {{ _liberty_staging | quote }} {{ liberty_home | quote }}
  changed_when: true
