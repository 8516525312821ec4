---
aix_settings: {}
aix_restart: false
