---
format: 1
title: A batch job's commits and logging
published: >-
  IBM's i5/OS batch case study, against no journal: forcing each row took 8.74x the time, a commit every 1,000 rows
  1.42x, and the journal cache 1.28x.
accept_risks:
  postgresql.synchronous_commit: The lab's data is made up, and is loaded afresh for each trial.
with: {topology: topologies/one-clone.yml, baseline: oltp, mix: batch, users: 1, batch_rows: 1000, duration: 5}
arms:
  unlogged: {logged: "off", commit_interval: 1000}
  commit each 1000: {commit_interval: 1000}
  commit each row: {commit_interval: 1}
  each row, asynchronous: {commit_interval: 1, postgresql.synchronous_commit: "off"}
