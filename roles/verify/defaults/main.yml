---
verify_baseline: ""
