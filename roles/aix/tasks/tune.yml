---
- name: Write AIX's settings
  tiertune.stack.tune:
    product: aix
    settings: "{{ aix_settings }}"
    restart: "{{ aix_restart }}"
