"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: prepare
short_description: Load and validate the inventory and its baselines
description:
  - Runs once a play, before any host is contacted.
  - A step of the playbooks and the verify role; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
options:
  command:
    description: What the run is for, such as check or apply.
    type: str
    required: true
  baseline:
    description: A shipped name or a path, in place of each host's tiertune_baseline.
    type: str
  hosts:
    description: The hosts to read, in place of the play's.
    type: list
    elements: str
"""

EXAMPLES = """
- name: Load the baselines
  tiertune.stack.prepare:
    command: check
    hosts: "{{ ansible_play_batch }}"
  run_once: true
"""
