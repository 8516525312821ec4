"""Changing hosts: what to write, in which order, and what may be interrupted for it."""
