from pathlib import Path

import pytest
from fake_web import FakeWeb


@pytest.fixture
def web(tmp_path):
    return FakeWeb(tmp_path)


@pytest.fixture
def redhat(web):
    web.binary("/usr/sbin/httpd", built_in="http_core.c")
    web.put("/etc/httpd/conf/httpd.conf", "Listen 80\nInclude conf.modules.d/*.conf\nIncludeOptional conf.d/*.conf\n")
    web.put("/etc/httpd/conf.modules.d/00-mpm.conf", "LoadModule mpm_event_module modules/mod_mpm_event.so\n")
    web.put("/etc/httpd/conf.d/README", "")
    return web


@pytest.fixture
def ihs(web):
    web.binary("/opt/IBM/HTTPServer/bin/httpd", "IBM_HTTP_Server/8.5.5.24 (Unix)", "worker.c")
    web.put("/opt/IBM/HTTPServer/conf/httpd.conf", "MaxClients 100\r\nWebSpherePluginConfig conf/plugin-cfg.xml\r\n")
    standin = Path(__file__).parents[2] / "standins/ihs/plugin-cfg.xml"
    web.put("/opt/IBM/HTTPServer/conf/plugin-cfg.xml", standin.read_text())
    return web
