---
- name: Start the web server and wait for it
  tiertune.stack.httpd_server: {}
