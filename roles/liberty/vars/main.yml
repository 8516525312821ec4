---
_liberty_packages:
  Debian: [default-jre-headless, unzip]
  RedHat: [java-17-openjdk-headless, unzip]
  Suse: [java-17-openjdk-headless, unzip]
_liberty_drivers:
  postgresql: {artifact: postgresql_jdbc, element: properties.postgresql}
  db2: {artifact: db2_jcc, element: properties.db2.jcc}
  ibmi: {artifact: jt400, element: properties.db2.i.toolbox}
_liberty_drivers_used: "{{ liberty_data_sources | map(attribute='driver') | unique | list }}"
_liberty_names: "{{ range(1, liberty_clones | int + 1) | map('regex_replace', '^', 'clone') | list }}"
_liberty_shared: "{{ liberty_home }}/usr/shared"
# Unpacked beside its place and then moved, so that an interrupted run never leaves half an installation.
_liberty_staging: "{{ liberty_home }}.unpacking"
_liberty_sessions: >-
  {{ [liberty_data_sources[0] | combine({'id': 'sessions', 'jndi_name': 'jdbc/sessions'})]
     if liberty_session_database | bool else [] }}
