---
_common_package_source: "{{ tiertune_package_source | default('host') }}"
_common_firewall: "{{ tiertune_firewall | default(true) }}"
