---
- name: Change what differs by CL
  tiertune.stack.tune:
    product: ibmi
    settings: "{{ ibmi_settings }}"
