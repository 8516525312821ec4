"""The stand-in's AdminConfig, AdminControl and AdminTask: only the calls that IBM documents and our scripts make."""

import json
import re
import socket
from xml.etree import ElementTree

import layout
from layout import XMI

TYPES = {
    "threadPool": "ThreadPool",
    "threadPools": "ThreadPool",
    "connectionPool": "ConnectionPool",
    "resourceProperties": "J2EEResourceProperty",
    "systemProperties": "Property",
    "jvmEntries": "JavaVirtualMachine",
    "tuningParams": "TuningParams",
    "cacheSettings": "EJBCache",
    "members": "ClusterMember",
    "webserverPluginSettings": "WebserverPluginSettings",
    "pluginProperties": "PluginProperties",
    "pluginServerClusterProperties": "PluginServerClusterProperties",
}
# Attributes that a document may leave out, and what is shown for them.
DEFAULTS = {
    "ThreadPool": {"inactivityTimeout": "5000", "isGrowable": "false"},
    "JavaVirtualMachine": {
        "initialHeapSize": "0",
        "maximumHeapSize": "0",
        "genericJvmArguments": None,
        **dict.fromkeys(("verboseModeGarbageCollection", "verboseModeClass", "verboseModeJNI"), "false"),
    },
    "Property": {"value": None},
    "J2EEResourceProperty": {"value": None},
    "PluginProperties": {"ResponseChunkSize": "64"},
    "PluginServerClusterProperties": {"PostBufferSize": "0", "PostSizeLimit": "-1"},
}


class ScriptingException(Exception):
    pass


def type_of(node):
    return TYPES.get(node.tag) or node.get(f"{XMI}type", node.tag).replace("}", ":").rpartition(":")[2]


def values_of(node):
    return {**DEFAULTS.get(type_of(node), {}), **{k: v for k, v in node.attrib.items() if not k.startswith("{")}}


class AdminConfig:
    """A workspace over the master documents: nothing reaches them before save."""

    def __init__(self, master):
        self._master = master
        self.reset()

    def reset(self):
        paths = self._master.config.rglob("*.xml")
        self.documents = {str(p.relative_to(self._master.config)): ElementTree.parse(p).getroot() for p in paths}
        self._saved = {name: ElementTree.tostring(root) for name, root in self.documents.items()}

    def save(self):
        for name, root in self.documents.items():
            if ElementTree.tostring(root) != self._saved.get(name):
                layout.write(self._master.config / name, root)
        self.reset()

    def list(self, kind, scope=None):
        within = [self._find(scope)] if scope else sorted(self.documents.items())
        return "\n".join(self._id(name, node) for name, top in within for node in top.iter() if type_of(node) == kind)

    def getid(self, containment):
        """/ServerCluster:NAME/ or /Node:NODE/Server:NAME/"""
        parts = dict(part.split(":") for part in containment.strip("/").split("/"))
        if "ServerCluster" in parts:
            name = f"cells/{self._master.cell}/clusters/{parts['ServerCluster']}/cluster.xml"
        else:
            name = f"cells/{self._master.cell}/nodes/{parts['Node']}/servers/{parts['Server']}/server.xml"
        return self._id(name, self.documents[name]) if name in self.documents else ""

    def attributes(self, kind):
        nodes = [self._find(found)[1] for found in self.list(kind).splitlines()]
        return "\n".join(f"{name} String" for name in sorted({name for node in nodes for name in values_of(node)}))

    def showAttribute(self, config_id, attribute):
        values = values_of(self._find(config_id)[1])
        if attribute not in values:
            raise ScriptingException(f"invalid attribute {attribute}")
        return values[attribute]

    def modify(self, config_id, pairs):
        node = self._find(config_id)[1]
        for name, value in re.findall(r'\[(\w+) "([^"]*)"\]', pairs) if isinstance(pairs, str) else pairs:
            old = self.showAttribute(config_id, name) or ""
            takes_int = name != "value" and re.fullmatch(r"-?\d+", old)
            if takes_int and (not re.fullmatch(r"-?\d+", value) or abs(int(value)) >= 2**31):
                raise ScriptingException(f"the value for {name} is not valid: it must be an int")
            node.set(name, value)

    def unsetAttributes(self, config_id, names):
        for name in names:
            self.showAttribute(config_id, name)
            self._find(config_id)[1].attrib.pop(name, None)

    def create(self, kind, parent, pairs):
        name, holder = self._find(parent)
        tag = next(tag for tag, found in TYPES.items() if found == kind)
        taken = {node.get(f"{XMI}id") for node in self.documents[name].iter()}
        fresh = next(f"{kind}_{n}" for n in range(100, 10**6) if f"{kind}_{n}" not in taken)
        return self._id(name, ElementTree.SubElement(holder, tag, {f"{XMI}id": fresh, **dict(pairs)}))

    def remove(self, config_id):
        name, node = self._find(config_id)
        next(parent for parent in self.documents[name].iter() if node in list(parent)).remove(node)

    def _id(self, document, node):
        folder, _, name = document.rpartition("/")
        return f"{node.get('name', '')}({folder}|{name}#{node.get(f'{XMI}id')})"

    def _find(self, config_id):
        match = re.search(r"\(([^()|]+)\|([^#]+)#(\w+)\)$", config_id)
        name = f"{match[1]}/{match[2]}" if match else ""
        for node in self.documents[name].iter() if name in self.documents else ():
            if node.get(f"{XMI}id") == match[3]:
                return name, node
        raise ScriptingException(f"no such configuration object: {config_id}")


class AdminControl:
    """MBeans of the processes that are running, with the values that they loaded."""

    def __init__(self, master, connected):
        self._master, self._connected = master, connected

    def queryNames(self, pattern):
        wanted = set(pattern.removeprefix("WebSphere:").split(",")) - {"*"}
        return "\n".join(name for name in self._beans() if wanted <= set(name.partition(":")[2].split(",")))

    def completeObjectName(self, pattern):
        return self.queryNames(pattern).partition("\n")[0]

    def getAttribute(self, name, attribute):
        values = self._beans()[name][1]
        if attribute not in values:
            raise ScriptingException(f"the MBean has no value for {attribute}")
        return values[attribute]

    def invoke(self, name, operation):
        profile = self._beans()[name][0]
        if operation != "sync" or "type=NodeSync" not in name:
            raise ScriptingException(f"no operation {operation}")
        fault = profile.path / "standin-fail-one-sync"
        if fault.exists():
            fault.unlink()
            return "false"
        profile.synchronise()
        return "true"

    def _beans(self):
        if not self._connected:
            raise ScriptingException("AdminControl service not available")
        beans = {}
        for profile in self._master.siblings():
            for server in profile.running():
                for keys, values in json.loads((profile.path / f"logs/{server}/mbeans.json").read_text()).items():
                    beans[f"WebSphere:{keys},node={profile.node},process={server}"] = (profile, values)
        return beans


class AdminTask:
    def __init__(self, master, config):
        self._cell, self._documents = master.cell, config.documents

    def createCluster(self, arguments):
        name = re.fullmatch(r"\[-clusterConfig \[-clusterName (\S+)\]\]", arguments)[1]
        cluster = layout.empty("topology.cluster", "ServerCluster", f'name="{name}"')
        self._documents[f"cells/{self._cell}/clusters/{name}/cluster.xml"] = cluster

    def createClusterMember(self, arguments):
        form = r"\[-clusterName (\S+) -memberConfig \[-memberNode (\S+) -memberName (\S+) -genUniquePorts true\]\]"
        cluster, node, name = re.fullmatch(form, arguments).groups()
        members = self._documents[f"cells/{self._cell}/clusters/{cluster}/cluster.xml"]
        identity = {f"{XMI}id": f"Member_{len(members)}", "memberName": name, "nodeName": node, "weight": "2"}
        ElementTree.SubElement(members, "members", identity)
        for document, text in layout.member_documents(self._cell, node, name, cluster).items():
            self._documents[document] = ElementTree.fromstring(text)
        index = self._documents[f"cells/{self._cell}/nodes/{node}/serverindex.xml"]
        layout.index_entry(index, name, "APPLICATION_SERVER", free_port())


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
