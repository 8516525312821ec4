"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: products
short_description: Say which roles provision a host
description:
  - A step of the provision playbook; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Choose the roles
  tiertune.stack.products:
"""
