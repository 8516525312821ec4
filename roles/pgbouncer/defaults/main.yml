---
pgbouncer_settings: {}
pgbouncer_restart: false
pgbouncer_install: true
pgbouncer_port: 6432
pgbouncer_listen_addresses: "{{ ['127.0.0.1'] + ([tiertune_address] if tiertune_address is defined else []) }}"
pgbouncer_users: "{{ [{'name': 'trade', 'password': tiertune_db_password}] if tiertune_db_password is defined else [] }}"
pgbouncer_databases: "{{ [{'name': 'trade', 'host': _pgbouncer_database_address}] if _pgbouncer_database_hosts else [] }}"
