---
_postgresql_systems:
  Debian:
    packages: [postgresql]
    initialise: [] # the package makes the cluster
    configs: /etc/postgresql/*/main/postgresql.conf
  RedHat:
    packages: [postgresql-server]
    initialise: [postgresql-setup, --initdb]
    configs: /var/lib/pgsql/data/postgresql.conf
  Suse:
    packages: [postgresql-server]
    initialise: [runuser, -u, postgres, --, initdb, --auth-local=peer, --auth-host=scram-sha-256, /var/lib/pgsql/data]
    configs: /var/lib/pgsql/data/postgresql.conf
_postgresql_system: "{{ _postgresql_systems[ansible_facts.os_family] }}"
# The newest cluster, from what find.yml registers; none in check mode on a bare host.
_postgresql_config: "{{ _postgresql_found.stdout_lines | last | default('') }}"
_postgresql_unit: >-
  {{ 'postgresql@%s-main' % _postgresql_config.split('/')[3] if ansible_facts.os_family == 'Debian' else 'postgresql' }}
