---
# The base of every scenario. A scenario is a folder with molecule.yml (its overrides), topology.yml, converge.yml,
# tests/, and baseline.yml if it is not to use oltp. Its hosts are the lab molecule-SCENARIO.
prerun: false
dependency:
  enabled: false
driver:
  name: default
  options:
    managed: true
ansible:
  cfg:
    defaults:
      forks: 10
      internal_poll_interval: 0.01
      display_skipped_hosts: false
      display_failed_stderr: false # as outside Molecule, since the tests read a playbook's output
      callback_result_format: yaml
  env:
    TIERTUNE_HOME: ${MOLECULE_PROJECT_DIRECTORY}/.tiertune
    TIERTUNE_LAB: molecule-${MOLECULE_SCENARIO_NAME}
  playbooks:
    create: ../_base/create.yml
    destroy: ../_base/destroy.yml
scenario:
  create_sequence: [create]
  converge_sequence: [create, converge]
  destroy_sequence: [destroy]
  test_sequence: [destroy, create, converge, idempotence, verify, destroy]
verifier:
  name: testinfra
  options:
    v: true
    durations: "10"
