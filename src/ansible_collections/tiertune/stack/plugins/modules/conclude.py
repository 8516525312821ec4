"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: conclude
short_description: Report a plan, an apply or a rollback
description:
  - A step of the apply and rollback playbooks; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
extends_documentation_fragment: [tiertune.stack.verdict]
"""

EXAMPLES = """
- name: Report on the rollout
  tiertune.stack.conclude:
  run_once: true
"""
