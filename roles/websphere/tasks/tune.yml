---
- name: Write WebSphere's settings
  tiertune.stack.tune:
    product: websphere
    settings: "{{ websphere_settings }}"
    restart: "{{ websphere_restart }}"
