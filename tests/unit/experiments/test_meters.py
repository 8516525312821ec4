from unittest.mock import Mock

from ansible_collections.tiertune.stack.plugins.module_utils.meters import products
from ansible_collections.tiertune.stack.plugins.module_utils.model import Service


def test_places_left_over_from_a_reload_are_not_workers(monkeypatch):
    monkeypatch.setattr(products, "server", Mock())
    monkeypatch.setattr(products, "Live", lambda server: Mock(observe=lambda name: {"running": "2"}))
    monkeypatch.setattr(products.endpoints, "page", lambda *_: (None, "BusyWorkers: 2\nScoreboard: ..WW\n"))
    meter = products.HttpdMeter(Mock(), Service("httpd", "apache2", "web"))
    assert meter.gauges() == {"busy_workers": 2, "workers": 2}
