---
- id: tiertune-lint
  name: tiertune lint
  description: Check baselines and cross-tier rules against an inventory, without contacting a host
  entry: tiertune lint
  language: python
  types_or: [yaml, ini, json]
  pass_filenames: false
