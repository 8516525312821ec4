"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: collector_program
short_description: Make the text of a host's read-only collector
description:
  - A step of the collector role; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
options:
  account:
    description: The account that will run it.
    type: str
    required: true
  path:
    description: Where it will be installed.
    type: str
    required: true
  python:
    description: The host's Python.
    type: str
    required: true
"""

EXAMPLES = """
- name: Build the collector
  tiertune.stack.collector_program:
    account: auditor
    path: /usr/local/sbin/tiertune-collect
    python: /usr/bin/python3
"""
