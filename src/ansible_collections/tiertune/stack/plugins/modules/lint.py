"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: lint
short_description: Judge baselines by the rules, with no host
description:
  - A step of the lint playbook; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
extends_documentation_fragment: [tiertune.stack.verdict]
"""

EXAMPLES = """
- name: Run the rules
  tiertune.stack.lint:
  run_once: true
"""
