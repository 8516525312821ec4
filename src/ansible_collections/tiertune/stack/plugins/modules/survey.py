"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: survey
short_description: Read a host and its journal before a change
description:
  - Outside check mode, it first clears up after a run that died there.
  - A step of the apply and rollback playbooks; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
"""

EXAMPLES = """
- name: Read stored and running values, and the journal
  tiertune.stack.survey:
"""
