"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: conclude
short_description: Report a plan, an apply or a rollback
description:
  - A step of the apply and rollback playbooks; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
options:
  defer_failure:
    description: Return C(must_fail) and do not fail, since Ansible drops a failed task's stats.
    type: bool
    default: false
"""

EXAMPLES = ""

EXAMPLES = """
- name: Report on the rollout
  tiertune.stack.conclude:
  run_once: true
"""
