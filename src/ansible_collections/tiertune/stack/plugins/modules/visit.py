"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: visit
short_description: Read a host's facts, and its stored and running values
description:
  - Changes nothing, and never fails; what went wrong is in the report.
  - A step of the check and snapshot playbooks; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Read stored and running values
  tiertune.stack.visit:
"""
