---
# An existing WebSphere cell: two nodes with two cluster members each, behind IBM HTTP Server.
#
#   tiertune lint    -i inventories/websphere/inventory.yml
#   tiertune capture -i inventories/websphere/inventory.yml --limit was1.example.com
#   tiertune plan    -i inventories/websphere/inventory.yml
#   tiertune apply   -i inventories/websphere/inventory.yml --restart app
#
# The deployment manager's host is not listed: each node's wsadmin connects to it.
# To build such a cell instead, see "Installing" in docs/products/websphere.md.
all:
  vars:
    ansible_become: true
    tiertune_baseline: baseline.yml
  children:
    web:
      hosts:
        ihs1.example.com:
      vars:
        tiertune_products: [httpd]
        tiertune_memory_mb: 4096
        tiertune_cpus: 2
    app:
      hosts:
        was1.example.com:
        was2.example.com:
      vars:
        tiertune_products: [websphere]
        tiertune_clones: 2
        tiertune_memory_mb: 8192
        tiertune_cpus: 4
        tiertune_options:
          websphere_health_path: /orders/health
