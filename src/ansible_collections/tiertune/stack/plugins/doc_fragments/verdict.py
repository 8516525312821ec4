"""The option of every step that ends a playbook."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = """
options:
  defer_failure:
    description: Return C(must_fail) and do not fail, since Ansible drops a failed task's stats.
    type: bool
    default: false
"""
