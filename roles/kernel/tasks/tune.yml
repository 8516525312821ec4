---
- name: Write the kernel's settings
  tiertune.stack.tune:
    product: kernel
    settings: "{{ kernel_settings }}"
    restart: "{{ kernel_restart }}"
    templates:
      sysctl: sysctl.conf.j2
      sysfs: tmpfiles.conf.j2
      limits_login: limits.conf.j2
      limits_unit: unit-limits.conf.j2
      link_unit: link.service.j2
      link_at_boot: link-at-boot.conf.j2
