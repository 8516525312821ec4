---
all:
  aix_no: {sb_max: 4MB, tcp_sendspace: 2MB, rfc1323: 1, somaxconn: {min: 4096}}
  aix_vmo: {minperm%: 5}
  aix_ioo: {aio_maxservers: 60}
  aix_schedo: {vpm_xvcpus: 1}
  aix_device[en0]: {tcp_recvspace: 256kB}
  aix_device[hdisk*]: {queue_depth: 64}
  aix_device[sys0]: {maxuproc: 4096}
  aix_limits: {fsize: unlimited}
  aix_limits[ansible]: {nofiles: 50000, data: 1GB}
