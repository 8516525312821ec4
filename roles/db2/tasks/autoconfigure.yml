---
# The advisor only advises. A baseline that extends its file overrules it, and apply journals what it changes.
- name: Ask the configuration advisor
  tiertune.stack.db2:
    do: advise
    instance: "{{ db2_instance }}"
    database: "{{ item.name }}"
    inputs: "{{ db2_autoconfigure }}"
  loop: "{{ _db2_databases }}"
  register: _db2_advice

- name: Save its advice as a baseline
  ansible.builtin.copy:
    content: "{{ item.baseline | to_nice_yaml(indent=2) }}"
    dest: "{{ db2_advice_folder }}/advice-{{ inventory_hostname }}-{{ item.item.name | lower }}.yml"
    mode: "0644"
  loop: "{{ _db2_advice.results }}"
  loop_control:
    label: "{{ item.item.name }}"
  delegate_to: localhost
  become: false
