---
# Tier, then layer, then the product's own name for a setting. `tiertune explain SETTING` says what one does.
# To start from what your hosts have now: tiertune import -i inventory.yml --hosts all -o baseline.yml
format: 1
extends: oltp

all:
  sysctl:
    net.core.somaxconn: {min: 4096, why: Bursts of connections wait and are not dropped.}
