---
workload_reset: false
workload_product: "{{ 'db2' if 'db2' in tiertune_products | default([]) else 'postgresql' }}"
workload_database: trade
workload_user: trade
workload_port: 5432
workload_db2_instance: db2inst1
