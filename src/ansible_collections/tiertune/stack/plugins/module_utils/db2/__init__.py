"""Db2 servers and Db2 Connect gateways: what the db2_* readers, the writers and the roles share."""
