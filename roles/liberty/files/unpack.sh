#!/bin/sh
# unpack.sh STAGING HOME: unpacks STAGING/liberty.zip, and only then moves it to HOME.
set -eu
cd "$1"
umask 022
unzip -qo liberty.zip
mkdir -p wlp/usr/shared/apps wlp/usr/shared/config wlp/usr/shared/resources
chmod -R go-w,go+rX wlp
mv -T wlp "$2"
if command -v restorecon >/dev/null; then
    restorecon -R "$2"
fi
cd /
rm -r "$1"
