"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: carry_packages
short_description: Install Debian packages that the controller fetches
description:
  - For hosts with no route out. Their services are not started.
  - A step of the product roles; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
options:
  names:
    description: The packages.
    type: list
    required: true
    elements: str
"""

EXAMPLES = """
- name: Install from the controller's apt
  tiertune.stack.carry_packages:
    names: [apache2]
"""
