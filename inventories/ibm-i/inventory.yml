---
# Liberty on Linux, with Db2 for i as its database through the Toolbox driver.
#
#   tiertune lint    -i inventories/ibm-i/inventory.yml
#   tiertune capture -i inventories/ibm-i/inventory.yml --limit prod400.example.com
#   tiertune plan    -i inventories/ibm-i/inventory.yml
all:
  vars:
    tiertune_baseline: baseline.yml
  children:
    app:
      hosts:
        app1.example.com:
        app2.example.com:
      vars:
        ansible_become: true
        tiertune_products: [liberty]
        tiertune_memory_mb: 8192
        tiertune_cpus: 4
    db:
      hosts:
        prod400.example.com:
      vars:
        # No become: the profile's own authority counts.
        ansible_user: tuner
        ansible_python_interpreter: /QOpenSys/pkgs/bin/python3
        tiertune_products: [ibmi]
        tiertune_memory_mb: 65536
        tiertune_cpus: 8
