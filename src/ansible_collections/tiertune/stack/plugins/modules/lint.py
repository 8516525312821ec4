"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: lint
short_description: Judge baselines by the rules, with no host
description:
  - A step of the lint playbook; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
options:
  defer_failure:
    description: Return C(must_fail) and do not fail, since Ansible drops a failed task's stats.
    type: bool
    default: false
"""

EXAMPLES = ""

EXAMPLES = """
- name: Run the rules
  tiertune.stack.lint:
  run_once: true
"""
