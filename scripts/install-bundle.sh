#!/bin/sh
# Installs the offline bundle that this file is part of. It uses no network.
set -eu
fail() { echo "install.sh: $*" >&2; exit 1; }

[ $# -eq 1 ] || fail "give the folder to install into, such as /opt/tiertune"
[ ! -e "$1" ] || fail "$1 exists already; remove it, or give another folder"
bundle=$(cd "$(dirname "$0")" && pwd)
(cd "$bundle" && sha256sum --check --quiet SHA256SUMS) || fail "the bundle is damaged"

version=$(cat "$bundle/python-version")
python=${PYTHON:-python$version}
[ "$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')" = "$version" ] ||
    fail "this bundle needs Python $version; set PYTHON to its path"

target=$1
trap 'rm -rf -- "$target"' EXIT
"$python" -m venv "$target"
"$target/bin/python" -m pip install --quiet --no-index --no-deps "$bundle"/wheels/*.whl
artifacts=${TIERTUNE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tiertune}/artifacts
mkdir -p "$artifacts"
cp "$bundle"/artifacts/* "$artifacts"
trap - EXIT
echo "Installed $target/bin/tiertune, with its downloads in $artifacts"
