"""A stand-in for traditional WebSphere's tools. It is not WebSphere: it keeps a cell's documents, a node's copy of
them and its servers' loaded values apart, as IBM describes, and runs the scripts that it is given."""

# What a site must accept before it may apply the J2EE study's values.
STUDY_RISKS = """\
accept_risks:
  websphere.ConnectionPool.connectionTimeout: a stand-in
  websphere.TransactionService.clientInactivityTimeout: a stand-in
  websphere.TransactionService.totalTranLifetimeTimeout: a stand-in
  websphere.Security.enforceJava2Security: a stand-in
"""
