"""Documents the action plugin of this name."""

from __future__ import annotations

DOCUMENTATION = """
module: httpd_server
short_description: Publish a site on httpd, or start httpd
description:
  - A step of the httpd role; its interface may change in any release.
author: The tiertune maintainers (!UNKNOWN)
options:
  site:
    description: The site's configuration. Without it, the server is started.
    type: str
  path:
    description: The file that holds the site.
    type: str
"""

EXAMPLES = """
- name: Start the web server and wait for it
  tiertune.stack.httpd_server:
"""
