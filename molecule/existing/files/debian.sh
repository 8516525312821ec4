#!/bin/sh
# Debian's own layout, with an owner's edits.
set -eu
sed -i 's/^KeepAliveTimeout .*/KeepAliveTimeout 9/' /etc/apache2/apache2.conf
printf 'MaxKeepAliveRequests 33\n# caf\351, and no newline at the end' >/etc/apache2/sites-enabled/zzz-owner.conf
echo "work_mem = 5MB # the owner's" >>/etc/postgresql/15/main/postgresql.conf
echo 'Defaults:tuner requiretty' >>/etc/sudoers.d/tuner
systemctl restart apache2 postgresql@15-main
runuser -u postgres -- psql -qc "ALTER SYSTEM SET max_connections = 61"
systemctl restart postgresql@15-main
touch /root/debian.done
