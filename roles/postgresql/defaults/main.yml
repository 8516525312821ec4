---
postgresql_settings: {}
postgresql_restart: false
postgresql_install: true
postgresql_port: 5432
postgresql_listen_addresses: "{{ ['localhost'] + ([tiertune_address] if tiertune_address is defined else []) }}"
postgresql_clients: [samenet]
postgresql_users: "{{ [{'name': 'trade', 'password': tiertune_db_password}] if tiertune_db_password is defined else [] }}"
postgresql_databases: "{{ [{'name': 'trade', 'owner': 'trade'}] if tiertune_db_password is defined else [] }}"
