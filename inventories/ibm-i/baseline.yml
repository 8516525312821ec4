---
extends: oltp
app:
  liberty:
    properties.db2.i.toolbox.blockSize: 128
db:
  ibmi_sysval: {QPFRADJ: 3}
  ibmi_pool[BASE]: {PAGING: "*CALC"}
  ibmi_tcp: {TCPRCVBUF: 1MB, TCPSNDBUF: 1MB}
  ibmi_journal[ORDERS/QSQJRN]:
    RCVSIZOPT: "*MAXOPT3 *RMVINTENT"
    THRESHOLD: 6GB
    MNGRCV: "*SYSTEM"
    OMTJRNE: "*OPNCLO"
