---
argument_specs:
  main:
    short_description: Fail unless the hosts meet a baseline
    description:
      - The same read-only comparison as C(tiertune check), for a Molecule verify step or the end of a deployment.
      - The variables of the check playbook, such as tiertune_strict and tiertune_reports, apply here too.
      - It needs the linear strategy. With C(serial), each batch is judged on its own.
    options:
      verify_baseline:
        type: str
        default: ""
        description: A shipped name or a path. If empty, each host's tiertune_baseline.
