---
# The two-tier layout of the WebSphere V3 tuning guide on AIX, with that book's values. For study, not production.
#
#   tiertune lint    -i inventories/aix/inventory.yml
#   tiertune capture -i inventories/aix/inventory.yml --limit was.example.com
#   tiertune plan    -i inventories/aix/inventory.yml
all:
  vars:
    ansible_become: true
    ansible_python_interpreter: /opt/freeware/bin/python3
    tiertune_baseline: historical/websphere-aix
    tiertune_memory_mb: 512
    tiertune_cpus: 2
    # Hosts say this themselves; lint cannot ask them.
    tiertune_options: {system: AIX}
  children:
    web:
      hosts:
        was.example.com:
    app:
      hosts:
        was.example.com: {tiertune_products: [httpd, websphere]}
    db:
      hosts:
        db2.example.com: {tiertune_products: [db2]}
