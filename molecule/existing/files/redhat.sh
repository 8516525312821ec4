#!/bin/sh
# Debian's programs in the Red Hat family's places, and two Liberty servers with no REST connector.
set -eu
cd /
systemctl disable --now apache2
pg_dropcluster --stop 15 main
rm -r /etc/apache2
cp /usr/sbin/apache2 /usr/sbin/httpd
mkdir -p /etc/httpd/conf /etc/httpd/conf.d /etc/httpd/conf.modules.d /var/log/httpd
ln -s /usr/lib/apache2/modules /etc/httpd/modules
ln -s /var/log/httpd /etc/httpd/logs
echo 'LoadModule mpm_event_module modules/mod_mpm_event.so' >/etc/httpd/conf.modules.d/00-mpm.conf
for module in authz_core dir; do
    echo "LoadModule ${module}_module modules/mod_$module.so"
done >/etc/httpd/conf.modules.d/00-base.conf
cat >/etc/httpd/conf/httpd.conf <<'END'
ServerRoot "/etc/httpd"
ServerName redhat
PidFile /run/httpd/httpd.pid
DefaultRuntimeDir /run/httpd
Listen 80
Include conf.modules.d/*.conf
User www-data
Group www-data
DocumentRoot "/var/www/html"
ErrorLog "logs/error_log"
IncludeOptional conf.d/*.conf
# The owner's, after every drop-in
KeepAliveTimeout 9
MaxKeepAliveRequests 33
END
cat >/etc/systemd/system/httpd.service <<'END'
[Service]
RuntimeDirectory=httpd
ExecStart=/usr/sbin/httpd -f /etc/httpd/conf/httpd.conf -DFOREGROUND
ExecReload=/usr/sbin/httpd -f /etc/httpd/conf/httpd.conf -k graceful
KillSignal=SIGWINCH
KillMode=mixed
PrivateTmp=true
[Install]
WantedBy=multi-user.target
END

install -d -o postgres -g postgres /var/lib/pgsql
runuser -u postgres -- /usr/lib/postgresql/15/bin/initdb --no-sync -A peer -D /var/lib/pgsql/data >/dev/null
printf 'work_mem = 5MB\nmax_connections = 61\n' >>/var/lib/pgsql/data/postgresql.conf
cat >/etc/systemd/system/postgresql.service <<'END'
[Service]
Type=notify
User=postgres
Environment=PGDATA=/var/lib/pgsql/data
ExecStart=/usr/lib/postgresql/15/bin/postgres -D ${PGDATA}
KillMode=mixed
KillSignal=SIGINT
[Install]
WantedBy=multi-user.target
END

useradd --system --create-home was
port=9080
for name in billing orders; do
    server=/srv/was/wlp/usr/servers/$name
    mkdir -p "$server/apps/$name.war"
    echo "$name" >"$server/apps/$name.war/index.html"
    printf -- '# Ours\n-Xmx200m\n-XX:TieredStopAtLevel=1\n' >"$server/jvm.options"
    echo "web.port=$port" >"$server/bootstrap.properties"
    echo '<server><executor maxThreads="30"/></server>' >"$server/threads.xml"
    cat >"$server/server.xml" <<END
<server>
  <featureManager><feature>servlet-6.0</feature></featureManager>
  <include location="threads.xml"/>
  <httpEndpoint id="defaultHttpEndpoint" host="*" httpPort="\${web.port}" httpsPort="-1"/>
  <webApplication location="$name.war"/>
</server>
END
    port=$((port + 1))
done
chown -R was: /srv/was/wlp/usr
cat >/etc/systemd/system/billing.service <<'END'
[Service]
User=was
ExecStart=/srv/was/wlp/bin/server run billing
SuccessExitStatus=143
[Install]
WantedBy=multi-user.target
END
systemctl daemon-reload
systemctl enable --now httpd postgresql billing
setsid runuser -u was -- /srv/was/wlp/bin/server start orders </dev/null >/dev/null 2>&1
timeout 300 sh -c 'until curl -sf localhost:9080/billing/ localhost:9081/orders/ --fail-early; do sleep 1; done'
touch /root/redhat.done
