"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: step
short_description: Carry out one part of a rollout on a host
description:
  - A step of the apply and rollback playbooks; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
options:
  do:
    description: The part, such as lock, drain or restart.
    type: str
    required: true
  reason:
    description: Why the rollout stops, for halt.
    type: str
"""

EXAMPLES = """
- name: Stop the rollout
  tiertune.stack.step:
    do: halt
    reason: the site's hook failed
"""
