"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: report
short_description: Compare what was read with the baselines, and report
description:
  - A step of the check and snapshot playbooks; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
extends_documentation_fragment: [tiertune.stack.verdict]
"""

EXAMPLES = """
- name: Compare
  tiertune.stack.report:
  run_once: true
"""
