---
_httpd_systems:
  Debian:
    packages: [apache2]
    tls_packages: [openssl]
    unit: apache2
    site: /etc/apache2/conf-enabled/00-tiertune-site.conf
    modules: /usr/lib/apache2/modules
    logs: ${APACHE_LOG_DIR}
    run: ${APACHE_RUN_DIR}
  RedHat:
    packages: [httpd]
    tls_packages: [mod_ssl, openssl]
    selinux_packages: [policycoreutils-python-utils]
    unit: httpd
    site: /etc/httpd/conf.d/00-tiertune-site.conf
    modules: /usr/lib64/httpd/modules
    logs: /var/log/httpd
    run: /run/httpd
    # The package's ssl.conf names a certificate that is otherwise made only at the first start.
    stock_certificate: {cmd: /usr/libexec/httpd-ssl-gencerts, creates: /etc/pki/tls/certs/localhost.crt}
  Suse:
    packages: [apache2, apache2-event]
    tls_packages: [openssl]
    selinux_packages: [policycoreutils-python-utils]
    unit: apache2
    site: /etc/apache2/conf.d/00-tiertune-site.conf
    modules: /usr/lib64/apache2-event
    logs: /var/log/apache2
    run: /run
    mpm_file: /etc/sysconfig/apache2
_httpd_os: "{{ _httpd_systems[ansible_facts.os_family] }}"
_httpd_selinux: "{{ ansible_facts.selinux.status | default('disabled') == 'enabled' }}"

# Loaded whether or not their features are on, so that a baseline's settings for them always apply.
_httpd_modules:
  - authz_core
  - authz_host
  - status
  - info
  - headers
  - env
  - filter
  - deflate
  - expires
  - slotmem_shm
  - socache_shmcb
  - cache
  - cache_socache
  - proxy
  - proxy_http
  - proxy_balancer
  - lbmethod_byrequests
# WebSphere believes these from its web server: the client's address, user, certificate, scheme and so on.
_httpd_private_headers: [WSAT, WSCC, WSCS, WSIS, WSPR, WSRA, WSRH, WSRU, WSSC, WSSI, WSSN, WSSP]
