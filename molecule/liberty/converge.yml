---
- name: Install and tune Liberty with the role alone
  hosts: app
  gather_subset: [min]
  vars:
    # Nothing listens on this host's own loopback, so a driver that has loaded reports a refused connection.
    nowhere: {host: 127.0.0.1, user: trade, password: "a<b&${c}"}
  roles:
    - role: tiertune.stack.liberty
      vars:
        liberty_data_sources:
          - "{{ nowhere | combine({'id': 'orders', 'jndi_name': 'jdbc/orders', 'driver': 'db2', 'port': 25000,
                                   'database': 'trade', 'properties': {'resultSetHoldability': 2}}) }}"
          - "{{ nowhere | combine({'id': 'stock', 'jndi_name': 'jdbc/stock', 'driver': 'ibmi'}) }}"
        liberty_applications: "{{ applications | default([]) }}"
        liberty_restart: true
        liberty_settings:
          jvm[clone*]: {Xmx: 192m, "XX:TieredStopAtLevel": 1}
          liberty[clone*]:
            connectionManager[orders].maxPoolSize: 7
            properties.db2.jcc.queryDataSize: 65535
            properties.db2.jcc.currentLockTimeout: 2m
            properties.db2.i.toolbox.blockSize: 128
