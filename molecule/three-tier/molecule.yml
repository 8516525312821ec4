---
# The default lab, on the base in .config/molecule/config.yml.
scenario:
  name: three-tier
