---
ibmi_settings: {}
