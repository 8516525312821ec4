---
app:
  jvm: {Xmx: 192m}
