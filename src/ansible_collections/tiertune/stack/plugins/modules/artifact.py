"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: artifact
short_description: Fetch a pinned download to the controller
description:
  - Returns the C(path), C(sha256) and C(version) of a file in the collection's artifacts.yml.
  - A file that is in the cache already, with the right checksum, is not downloaded.
author: The tiertune maintainers (!UNKNOWN)
options:
  name:
    description: Its name in artifacts.yml.
    type: str
    required: true
"""

EXAMPLES = """
- name: Fetch a pinned download to the controller
  tiertune.stack.artifact:
    name: openliberty
"""
