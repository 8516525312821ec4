---
# Copy to .gitlab-ci.yml in the repository that holds inventory.yml and your baselines, and add a pipeline schedule.
# It needs the variable TIERTUNE_SOURCE (what pip installs tiertune from, pinned), and the protected file
# variables SSH_KEY and SSH_KNOWN_HOSTS. Merge requests contact no host.
default:
  image: python:3.12
  before_script:
    - pip install "$TIERTUNE_SOURCE"

lint:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - tiertune lint -i inventory.yml --report junit=lint.xml
  artifacts:
    when: always
    reports:
      junit: lint.xml

drift:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  timeout: 30m
  script:
    - chmod 600 "$SSH_KEY"
    - >-
      tiertune check -i inventory.yml --forks 25 --private-key "$SSH_KEY"
      --ssh-common-args="-o UserKnownHostsFile=$SSH_KNOWN_HOSTS"
      --fail-on drift,not_persistent,unsupported --max-unreachable 3
      --report junit=out/drift.xml --report out/drift.html
  artifacts:
    when: always
    paths: [out/]
    reports:
      junit: out/drift.xml
