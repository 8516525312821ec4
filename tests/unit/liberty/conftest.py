"""A Liberty installation made of plain files. Its schema is a small stand-in, and its process is only /proc entries."""

import json
import os
import zipfile
from pathlib import Path

import pytest

from ansible_collections.tiertune.stack.plugins.module_utils import survey
from ansible_collections.tiertune.stack.plugins.module_utils.host import Host

SCHEMAS = {
    "threading": '<OCD id="e" ibm:alias="executor"><AD id="maxThreads" type="Integer" default="-1"/></OCD>',
    "transaction": """<OCD id="t" ibm:alias="transaction">
        <AD id="totalTranLifetimeTimeout" type="String" ibm:type="duration(s)" default="120s"/></OCD>""",
    "jca.cm": """<Designate factoryPid="c"><Object ocdref="c"/></Designate><OCD id="c" ibm:alias="connectionManager">
        <AD id="maxPoolSize" type="Integer" default="50"/><AD id="minPoolSize" type="Integer"/></OCD>""",
    "jdbc.metatype": """<OCD id="d" ibm:alias="dataSource">
        <AD id="statementCacheSize" type="Integer" default="10"/></OCD>
        <OCD id="x.dataSource.properties.db2.jcc" ibm:extendsAlias="db2.jcc">
        <AD id="password" type="String" ibm:type="password"/><AD id="fetchSize" type="Integer"/></OCD>""",
}
SERVER_XML = """<server>
    <featureManager><feature>jdbc-4.3</feature></featureManager>
    <httpSession cloneId="app1_one"/>
    <httpEndpoint id="defaultHttpEndpoint" httpPort="9085"/>
    <dataSource id="orders"><connectionManager maxPoolSize="30"/><properties.db2.jcc password="hush"/></dataSource>
    <dataSource id="stock" connectionManagerRef="shared"/><connectionManager id="shared"/>
    <dataSource jndiName="jdbc/bare"/>
</server>"""


class FakeLiberty:
    folder = "/opt/wlp/usr/servers/one"

    def __init__(self, root):
        self.root = Path(root)
        self.put("/opt/wlp/bin/server", "")
        self.put("server.xml", SERVER_XML)
        self.path("/opt/wlp/lib").mkdir()
        for bundle, text in SCHEMAS.items():
            with zipfile.ZipFile(self.path(f"/opt/wlp/lib/com.ibm.ws.{bundle}_1.0.jar"), "w") as jar:
                namespace = "http://www.ibm.com/xmlns/appservers/osgi/metatype/v1.0.0"
                jar.writestr("OSGI-INF/metatype/metatype.xml", f'<MetaData xmlns:ibm="{namespace}">{text}</MetaData>')

    def path(self, name):
        return self.root / os.path.join(self.folder, name).lstrip("/")

    def put(self, name, text):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).write_bytes(text.encode())

    def start(self, *arguments, java="/jdk/bin/java", age=0, cgroup="/", name="one", environment=""):
        self.put(java, "")
        self.put("/proc/uptime", "1000 0")
        self.put("/proc/77/stat", f"77 (java) S 1 {'0 ' * 17}{int((1000 - age) * os.sysconf('SC_CLK_TCK'))}")
        self.put("/proc/77/cmdline", "\0".join((java, *arguments, "-jar", "/opt/wlp/bin/tools/ws-server.jar", name)))
        self.put("/proc/77/cgroup", f"0::{cgroup}")
        self.put("/proc/77/environ", environment)

    def host(self, **options):
        return Host({"products": ["liberty"], "jvm_attach": False, **options}, str(self.root))

    def read(self, layer, *keys, everything=False):
        return json.loads(json.dumps(survey.read_layer(self.host(), layer, list(keys), everything)["one"]))

    def seen(self, layer, key):
        return self.read(layer, key)["settings"][key]


@pytest.fixture
def liberty(tmp_path):
    return FakeLiberty(tmp_path)
