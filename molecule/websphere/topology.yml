---
version: 1
description: Two hosts for the stand-in of traditional WebSphere, each with two cluster members
hosts:
  app: {groups: [app], count: 2, clones: 2, cpus: 2, memory_mb: 16384, products: [websphere]}
