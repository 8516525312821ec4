---
- name: Write the JVM's and Liberty's settings
  tiertune.stack.tune:
    product: liberty
    settings: "{{ liberty_settings }}"
    restart: "{{ liberty_restart }}"
    templates:
      settings: tiertune.xml.j2
      drop_in: drop-in.xml.j2
