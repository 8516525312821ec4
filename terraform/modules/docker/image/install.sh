#!/bin/sh
# Gives a distribution's own image what a server would have: systemd, sshd, sudo and Python.
set -eu

if command -v apt-get >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive xargs -a "${0%/*}/packages.txt" apt-get install --yes --no-install-recommends
    rm -rf /var/lib/apt/lists/*
    exit
elif command -v dnf >/dev/null; then
    dnf install --assumeyes findutils iproute openssh-server procps-ng python3 sudo systemd tar util-linux
else
    zypper --non-interactive install curl dbus-1 gzip iproute2 openssh procps python311 shadow sudo systemd tar util-linux
    ln -sf python3.11 /usr/bin/python3 # SUSE 15's own is 3.6
fi

[ -e /sbin/init ] || ln -s /usr/lib/systemd/systemd /sbin/init
systemctl enable sshd.service
# At mode 0, PAM cannot read it where the machine's AppArmor confines unix_chkpwd.
chmod u+r /etc/shadow
