---
version: 1
description: One host with a stand-in for AIX
hosts:
  aix: {groups: [app], memory_mb: 512, vars: {tiertune_options: {system: AIX}}}
