#!/bin/sh
# Lays the stand-in out as IBM HTTP Server, from the files beside this one, and starts it as apachectl would.
set -eu
root=/opt/IBM/HTTPServer
cd "$(dirname "$0")"
mkdir -p $root/bin $root/conf $root/logs $root/standin
install -m 755 httpd $root/bin/httpd
install -m 755 /usr/sbin/apache2 $root/standin/httpd
install -m 644 httpd.conf plugin-cfg.xml $root/conf
echo "export LD_LIBRARY_PATH=$root/lib" >$root/bin/envvars
ln -s /usr/lib/apache2/modules $root/modules
sleep 1
$root/bin/httpd -d $root -f conf/httpd.conf -k start
