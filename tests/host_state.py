"""What is on a lab host, seen by the tests' own means."""

CONFIGURATION = "/etc /opt/wlp/usr /srv/was/wlp/usr /var/lib/pgsql/data/*.conf /var/lib/postgresql/*/*/*.conf"
_LIST = (
    "find {places} '(' -name workarea -o -name logs -o -name tranlog -o -name '.*' -type d ')' -prune -o "
    "-type f -printf '%u:%g:%m ' -exec sha256sum '{{}}' ';' -o -printf '%u:%g:%m %y%l %p\\n' 2>/dev/null"
)


def files(host, places=CONFIGURATION):
    """Each configuration file's owner, mode and digest, and each folder and link."""
    found = host.run("sh -c %s", _LIST.format(places=places)).stdout.splitlines()
    assert found
    return {line.split(None, 2)[2]: line.split()[:2] for line in found}


def jvms(host):
    """Each Liberty server's process id and arguments, by name."""
    listed = host.run("pgrep -a -x java").stdout.splitlines()
    return {
        words[at + 1]: (words[0], words[1:])
        for words in map(str.split, listed)
        for at in [next(index for index, word in enumerate(words) if word.endswith("ws-server.jar"))]
    }


def heap(arguments):
    return [word for word in arguments if word.startswith("-Xmx")][-1]
