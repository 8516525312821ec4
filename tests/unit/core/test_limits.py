from ansible_collections.tiertune.stack.plugins.module_utils import registry
from ansible_collections.tiertune.stack.plugins.module_utils.host import Host
from ansible_collections.tiertune.stack.plugins.module_utils.model import Service
from ansible_collections.tiertune.stack.plugins.module_utils.readers import limits


def test_services_that_share_a_name_are_each_read(linux, monkeypatch):
    linux.put("/proc/self/limits", "")
    services = [Service("liberty", "login", "app"), Service("liberty", "a", "app"), Service("websphere", "a", "app")]
    monkeypatch.setattr(registry, "all_services", lambda host: services)
    found = limits.read(Host({}, str(linux.root)), [], everything=False)
    assert {name: instance.get("service") for name, instance in found.items()} == {
        "login": None,
        "liberty/login": ["liberty", "login"],
        "a": ["liberty", "a"],
        "websphere/a": ["websphere", "a"],
    }
