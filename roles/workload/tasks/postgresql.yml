---
- name: Load PostgreSQL, unless it is loaded
  ansible.builtin.command:
    argv:
      - runuser
      - --user=postgres
      - --
      - psql
      - -XAtq
      - --port={{ workload_port }}
      - --set=ON_ERROR_STOP=1
      - --set=owner={{ workload_user }}
      - --set=reset={{ workload_reset | bool }}
    chdir: /
    stdin: |
      SELECT :'reset'::boolean OR to_regclass('accounts') IS NULL AS wanted \gset
      \if :wanted
      BEGIN;
      SET LOCAL ROLE :"owner";
      {{ lookup('ansible.builtin.file', 'tables.sql') }}
      CREATE UNLOGGED TABLE ledger_unlogged (LIKE ledger);
      {{ lookup('ansible.builtin.file', 'data.sql') }}
      ANALYZE accounts, quotes, holdings;
      COMMIT;
      \echo loaded
      \endif
  environment:
    PGDATABASE: "{{ workload_database }}"
  register: _workload_load
  changed_when: "'loaded' in _workload_load.stdout"
