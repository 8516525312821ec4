"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: merge
short_description: Make one report from job slices or snapshots
description:
  - A step of the merge playbook; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
extends_documentation_fragment: [tiertune.stack.verdict]
"""

EXAMPLES = """
- name: Join the slices' results
  tiertune.stack.merge:
  run_once: true
"""
