---
version: 1
description: One host that stands in for an IBM i partition
hosts:
  db: {groups: [db], memory_mb: 256, products: [ibmi], vars: {tiertune_options: {system: OS400}}}
