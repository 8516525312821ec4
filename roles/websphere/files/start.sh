#!/bin/sh
# start.sh PROFILE SERVER...: starts those that are stopped. startServer.sh returns once a server is ready.
set -eu
profile=$1
shift
for server in "$@"; do
    record="$profile/logs/$server/$server.pid"
    # A crash leaves the record behind, and its number may be another program's by now.
    if [ -f "$record" ] && ps -o comm= -p "$(cat "$record")" | grep -q java; then
        continue
    fi
    # The server must outlive the terminal that this may be running on.
    if ! said=$(nohup "$profile/bin/startServer.sh" "$server" </dev/null 2>&1); then
        echo "$said" >&2
        exit 1
    fi
    echo "tiertune started $server"
done
