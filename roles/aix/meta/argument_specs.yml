---
argument_specs:
  main:
    short_description: Tune AIX network, memory, I/O and scheduler options, devices and user limits
    description:
      - Sets each value now where AIX can, and for the next boot. It never runs bosboot, and never reboots.
    options:
      aix_settings:
        type: dict
        default: {}
        description: Layer (aix_no, aix_vmo, aix_ioo, aix_schedo, aix_device, aix_limits), then setting, then value.
      aix_restart:
        type: bool
        default: false
        description: Change an interface's MTU at once, which can interrupt its traffic.
