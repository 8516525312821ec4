"""A stateful stand-in for Db2's commands, for tests only. It is not Db2, and stores no data.

It keeps values on disk apart from values in memory, answers in Db2's layout with Db2's message ids and exit codes,
and refuses any syntax that it was not taught from IBM's command reference. It shares no code with what it tests.
"""
