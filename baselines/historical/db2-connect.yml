---
# IBM, "Performance of environments using DB2 Connect Enterprise Edition" (2008): DB2 Connect 9.1, DB2 for z/OS 9.1.
# Four application servers (2 GB, 2 CPUs) and one gateway. Needs tiertune_products websphere and db2_connect.
#
# The study varied the agents from 50 to 600. Its trading application peaked at 400, which is the figure here; its
# warehouse mix peaked at 100. On z/OS, MAXDBAT must be at least as large, and DDF work needs a service class.
format: 1
kind: historical
description: Historical. Four WebSphere servers through a Db2 Connect concentrator to Db2 for z/OS.

app:
  websphere:
    ConnectionPool.minConnections: {value: 10, why: Some connections are open when a run starts.}
    ConnectionPool.maxConnections: {value: 100, why: Four servers make 400 clients of the gateway.}
    ThreadPool[WebContainer].minimumSize: {value: 50, why: Threads are ready when a run starts.}
    ThreadPool[WebContainer].maximumSize: {value: 200, why: Twice the connection pool.}
    J2EEResourceProperty.resultSetHoldability: {value: 2, why: "Cursors close at commit, which frees the agent."}

gateway:
  db2_registry:
    DB2COMM: {value: tcpip, why: The gateway takes remote clients.}
  db2_dbm:
    MAX_CONNECTIONS: {value: 1000, why: Being above the number of agents turns the concentrator on.}
    MAXAGENTS: {value: 400, why: "The number of agents. Gone since Db2 9.5: MAX_COORDAGENTS alone does this."}
    MAX_COORDAGENTS: {value: 400, why: Every agent may serve a client.}
    NUM_POOLAGENTS: {value: 400, why: An idle agent keeps its connection.}
