import pytest

from ansible_collections.tiertune.stack.plugins.module_utils import registry, survey
from ansible_collections.tiertune.stack.plugins.module_utils.host import Host
from ansible_collections.tiertune.stack.plugins.module_utils.model import Service
from ansible_collections.tiertune.stack.plugins.module_utils.readers import limits


@pytest.mark.parametrize("running", [True, False])
def test_a_rule_about_limits_looks_only_for_products_that_run(linux, monkeypatch, running):
    linux.put("/proc/uptime", "9 9")
    linux.put("/proc/7/stat", f"7 ({'java' if running else 'cron'}) S 1" + " 0" * 20)
    monkeypatch.setattr(registry, "services", lambda host, product: [Service(product, "a", "app")])
    host = Host({"products": ["liberty", "postgresql", "httpd"]}, str(linux.root))
    reading = survey.read(host, {"layers": {}, "if_running": ["liberty", "httpd"]})
    assert [one["product"] for one in reading["services"]] == ["liberty"] * running + ["postgresql", "httpd"]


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
