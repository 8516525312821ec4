"""A Liberty server on a lab host, observed with curl, systemctl and the JDK's own jcmd."""

import json
import re
import time


class Clone:
    def __init__(self, lab, host, number):
        self.host, self.name = lab.host(host), f"clone{number}"
        self.port, self.admin_port = 9079 + number, 9442 + number
        self.folder = f"/opt/wlp/usr/servers/{self.name}"

    @property
    def pid(self):
        return self.host.check_output(f"systemctl show --property=MainPID --value liberty@{self.name}")

    def rest(self, path):
        """The password goes from the host's own file to curl's standard input."""
        script = (
            "import base64, re; text = open('/opt/wlp/usr/shared/config/clones.xml').read();"
            "coded = base64.b64decode(re.search('userPassword=\"{xor}([^\"]+)', text)[1]);"
            "print('user = tiertune:' + bytes(byte ^ 95 for byte in coded).decode())"
        )
        url = f"https://127.0.0.1:{self.admin_port}/ibm/api/{path}"
        return json.loads(self.host.check_output("python3 -c %s | curl -skK- %s", script, url))

    def pool(self, source="trade"):
        return self.rest(f"config/dataSource/{source}")["connectionManagerRef"]

    def jcmd(self, command):
        pid = self.pid
        tool = f"java -Xmx32m -XX:TieredStopAtLevel=1 -m jdk.jcmd/sun.tools.jcmd.JCmd {pid} {command}"
        return self.host.check_output(f"nsenter --target {pid} --mount runuser -u liberty -- {tool}")

    def interruptions(self):
        """Applications stopped and ports closed since the server started."""
        return re.findall(r"CWWKZ0009I|CWWKO0220I", self.host.file(f"{self.folder}/logs/messages.log").content_string)

    def restart(self):
        self.host.check_output(f"systemctl restart liberty@{self.name}")
        self.wait()

    def wait(self):
        urls = f"http://127.0.0.1:{self.port}/trade/health", f"https://127.0.0.1:{self.admin_port}/ibm/api/config/"
        command = "curl -sfo /dev/null %s && test $(curl -sko /dev/null -w '%%{http_code}' %s) = 401"
        eventually(lambda: self.host.run(command, *urls).succeeded, 300)


def put(host, path, text):
    host.check_output("mkdir -p $(dirname %s) && printf %%s %s > %s", path, text, path)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.5)
