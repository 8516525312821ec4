from xml.etree import ElementTree

import pytest

from ansible_collections.tiertune.stack.plugins.plugin_utils.importers import import_files


def pairs(text):
    return dict(pair.split("=") for pair in text.split())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("fedora-00-mpm.conf", "ServerMPM=event"),
        (
            "ihs-windows-httpd.conf",
            "Timeout=300 KeepAlive=On MaxKeepAliveRequests=100 KeepAliveTimeout=10 ThreadLimit=600 ThreadsPerChild=600 "
            "MaxConnectionsPerChild=0 ExtendedStatus=On HostnameLookups=Off LogLevel=warn",
        ),
        (
            "ihs9-split-00-mpmevent.conf",
            "ServerMPM=event ThreadLimit=100 ServerLimit=12 StartServers=1 MaxRequestWorkers=1200 MinSpareThreads=50 "
            "MaxSpareThreads=300 ThreadsPerChild=100 MaxConnectionsPerChild=0 MaxMemFree=2048",
        ),
        (
            "ihs9-split-httpd.conf",
            "Timeout=60 KeepAlive=On MaxKeepAliveRequests=100 KeepAliveTimeout=5 HostnameLookups=Off "
            "EnableSendfile=off LogLevel=warn",
        ),
    ],
)
def test_httpd_samples(samples, name, expected):
    assert import_files([str(samples / "httpd-conf" / name)]).values("httpd") == pairs(expected)


def test_libertys_generated_plugin_file(samples):
    draft = import_files([str(samples / "plugin-cfg/liberty-generated.xml")])
    assert draft.values("plugin") == {"ServerCluster.LoadBalance": "Round Robin"} | pairs(
        "Config.RefreshInterval=60 Config.ResponseChunkSize=64 Config.ASDisableNagle=false Log.LogLevel=Error "
        "Config.IgnoreDNSFailures=false Property.ESIEnable=true Property.ESIMaxCacheSize=1024 "
        "ServerCluster.RetryInterval=60 ServerCluster.IgnoreAffinityRequests=true ServerCluster.PostBufferSize=0 "
        "ServerCluster.PostSizeLimit=-1 Server.MaxConnections=-1 Server.ConnectTimeout=5 Server.ServerIOTimeout=900 "
        "Server.ExtendedHandshake=false Server.WaitForContinue=false "
        "Server[default_node_defaultServer].CloneID=a0aaea8c-3251-45bb-87bb-f8b09169c03c"
    )
    assert "is generated" in draft.notes()[0]


def test_every_server_of_a_merged_plugin_file_keeps_its_own_values(samples):
    path = samples / "plugin-cfg/hand-merged-windows.xml"
    values = import_files([str(path)]).values("plugin")
    assert (values["Config.RefreshInterval"], values["Server.MaxConnections"]) == ("86400", "-1")
    clusters = ElementTree.parse(path).findall("ServerCluster")
    assert len(clusters) == 29
    for cluster in clusters:
        for server in cluster.findall("Server"):
            own = (f"[{cluster.get('Name')}/{server.get('Name')}]", f"[{server.get('Name')}]", "")
            for name in ("ServerIOTimeout", "ConnectTimeout"):
                assert next(filter(None, (values.get(f"Server{at}.{name}") for at in own)), None) == server.get(name)


def test_of_blocks_for_several_mpms_one_is_read_and_the_rest_are_listed(tmp_path):
    blocks = {"prefork.c": 10, "mpm_event_module": 50, "worker.c": 75}
    (tmp_path / "mpm").write_text("".join(f"<IfModule {m}>\nMaxClients {n}\n</IfModule>\n" for m, n in blocks.items()))
    draft = import_files([str(tmp_path / "mpm")])
    assert draft.values("httpd") == {"MaxRequestWorkers": "50"}
    assert "<IfModule prefork.c>, <IfModule worker.c>" in draft.notes()[-1]


def test_includes_are_followed_and_virtual_hosts_left_out(tmp_path):
    (tmp_path / "conf.d").mkdir()
    (tmp_path / "conf.d/a.conf").write_text("Timeout 2\n<VirtualHost *:80>\nTimeout 3\n</VirtualHost>\n")
    (tmp_path / "httpd.conf").write_text("ServerRoot /etc/httpd\nTimeout 1\nInclude conf.d/*.conf\nInclude gone.conf\n")
    draft = import_files([str(tmp_path / "httpd.conf")])
    assert draft.values("httpd") == {"Timeout": "2"}
    assert "gone.conf was not found" in draft.notes()[0]
