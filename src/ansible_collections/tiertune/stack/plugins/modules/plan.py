"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: plan
short_description: Turn what was read from the hosts into a plan
description:
  - A step of the apply and rollback playbooks; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Plan
  tiertune.stack.plan:
  run_once: true
"""
