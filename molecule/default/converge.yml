---
- name: Tune the kernel from the role's own variables
  hosts: all
  gather_facts: false
  roles:
    - role: tiertune.stack.kernel
      kernel_settings:
        sysctl: {net.core.somaxconn: 5000}
        link: {mtu: 1400}
      kernel_restart: true
