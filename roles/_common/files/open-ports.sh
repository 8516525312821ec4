#!/bin/sh
# Each argument is a TCP port or a range. No reload, which would drop rules that others added at run time.
set -eu
systemctl is-active --quiet firewalld || exit 0
for port in "$@"; do
    for when in "" --permanent; do
        if ! firewall-cmd --quiet $when --query-port="$port/tcp"; then
            firewall-cmd $when --add-port="$port/tcp" >&2
            echo "opened $port $when"
        fi
    done
done
