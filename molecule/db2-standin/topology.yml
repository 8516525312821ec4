---
version: 1
description: A database host and a gateway, which install Db2's stand-in
hosts:
  db:
    groups: [db]
    memory_mb: 512
    products: [db2]
    vars:
      db2_accept_licence: true
      db2_media: "{{ standin_media }}"
      db2_databases:
        - {name: trade, user: trade, password: "{{ tiertune_db_password }}", log_path: /db2/logs}
        - {name: orders, path: /db2/data, page_size: 32768}
  gw:
    groups: [gateway]
    memory_mb: 512
    products: [db2_connect]
    vars:
      tiertune_stack: mainframe  # its database is on z/OS, not on db1
      db2_connect_accept_licence: true
      db2_connect_media: "{{ standin_media }}"
      db2_connect_databases:
        - alias: zos
          host: zos.example.com
          location: DALLAS
          bind_user: IBMUSER
          bind_password: host secret
          ddf_report: "{{ playbook_dir }}/display-ddf.txt"
vars:
  standin_media: "{{ inventory_file | realpath | dirname }}/standin.tar.gz"
