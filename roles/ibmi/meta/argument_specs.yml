---
argument_specs:
  main:
    short_description: Tune IBM i system values, memory pools, TCP and journals
    description:
      - Reads by SQL, and runs CL only for what differs. It never performs an IPL.
    options:
      ibmi_settings:
        type: dict
        default: {}
        description: Layer (ibmi_sysval, ibmi_pool, ibmi_tcp, ibmi_journal), then setting, then value.
