---
kernel_settings: {}
kernel_restart: false
