"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: measure
short_description: Run one phase of a load test
description:
  - A step of C(tiertune bench); its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
options:
  phase:
    description: The warm-up, or load and meters together.
    type: str
    required: true
    choices: [warm, measure]
"""

EXAMPLES = """
- name: Warm up
  tiertune.stack.measure:
    phase: warm
"""
