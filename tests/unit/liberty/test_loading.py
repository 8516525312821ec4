"""The path from a unit to a running server, and options that bear on each other."""

import os
import shutil
import time
from types import SimpleNamespace

import pytest
from fake_host import FakeLinux

from ansible_collections.tiertune.stack.plugins.module_utils.host import Completed
from ansible_collections.tiertune.stack.plugins.module_utils.products.jvm import (
    attach,
    option_files,
    options,
    relations,
)
from ansible_collections.tiertune.stack.plugins.module_utils.products.jvm.options import spell_all
from ansible_collections.tiertune.stack.plugins.module_utils.products.liberty import (
    discovery,
    lifecycle,
    messages,
    option_edits,
)
from ansible_collections.tiertune.stack.plugins.module_utils.products.websphere import jvm as websphere
from ansible_collections.tiertune.stack.plugins.plugin_utils import importers
from ansible_collections.tiertune.stack.plugins.plugin_utils.baselines import catalogue
from ansible_collections.tiertune.stack.plugins.plugin_utils.hosts.fleet import Visit
from ansible_collections.tiertune.stack.plugins.plugin_utils.hosts.inventory import HostSpec
from ansible_collections.tiertune.stack.plugins.plugin_utils.hosts.options import Options
from ansible_collections.tiertune.stack.plugins.plugin_utils.rollout import planning
from ansible_collections.tiertune.stack.plugins.plugin_utils.rules import selection

UNIT = "/etc/systemd/system/app.service"
RUN = "/opt/wlp/bin/server run one"
POOL = "connectionManager.maxPoolSize"
LOGS = "gc*:file=logs/gc.log", "safepoint:file=logs/sp.log"


@pytest.fixture
def host(liberty, tmp_path_factory):
    """The same files, for check and plan."""
    linux = FakeLinux(tmp_path_factory.mktemp("baseline"))
    linux.root, linux.groups, linux.products, linux.options = (
        liberty.root,
        ("app",),
        ("liberty",),
        {"jvm_attach": False},
    )
    liberty.put("/proc/meminfo", "MemTotal: 67108864 kB\n")
    return linux


def started(liberty, *arguments, **how):
    liberty.put("jvm.options", "\n".join(arguments))
    liberty.start(*arguments, **how)


def hotspot(monkeypatch, host, *flags):
    lines = [f"size_t {flag} {{product}} {{command line}}" for flag in ("MaxHeapSize = 1073741824", *flags)]
    monkeypatch.setattr(attach, "ask", lambda *_: ["\n".join(lines), ""])
    host.options["jvm_attach"] = True


def pools(liberty, side="stored"):
    return {name: seen.get(side) for name, seen in liberty.seen("liberty", POOL)["elements"].items()}


def write(liberty, settings):
    host = liberty.host()
    for edit in option_edits.edits(host, discovery.named(host, "one"), settings, spell_all(settings)):
        if edit.content is not None:
            liberty.put(edit.path, edit.content)


def test_the_agent_and_the_catalogue_state_the_same_relations():
    settings = catalogue.layer("jvm").settings
    assert {name: one.same_as[0] for name, one in settings.items() if one.same_as} == relations.SAME_AS
    assert {name: one.cancelled_by for name, one in settings.items() if one.cancelled_by} == relations.CANCELLED_BY
    assert {name for name, one in settings.items() if one.adds_up} == set(relations.ADDS_UP)


@pytest.mark.parametrize(
    ("rival", "key", "value"), [("-Xmx1g", "XX:MaxRAMPercentage", "75"), ("-Xmn100m", "XX:NewRatio", "4")]
)
def test_an_option_that_another_cancels_is_drift_and_no_reason_to_restart(liberty, host, rival, key, value):
    started(liberty, rival, f"-{key}={value}")
    baseline = f"app: {{jvm: {{'{key}': {value}}}}}"
    row = host.row(baseline)
    assert (row["state"], row["running"]) == ("drift", None)
    assert f"{rival[1:4]}, from {liberty.folder}/jvm.options" in row["detail"]
    plan, outcome = host.plan(baseline, restart=["app"])
    assert (plan.steps, outcome["exit_code"]) == ({}, 2)


def test_a_later_thread_stack_size_is_the_stored_xss_until_ours_wins(liberty):
    liberty.put("jvm.options", "-Xss2m\n")
    liberty.put("server.env", "JVM_ARGS=-XX:ThreadStackSize=512\n")
    assert liberty.seen("jvm", "Xss")["stored"] == "512k"
    write(liberty, {"Xss": "2m"})
    assert [liberty.seen("jvm", key)["stored"] for key in ("Xss", "XX:ThreadStackSize")] == ["2m", "2048"]


@pytest.mark.parametrize(("last", "state"), [("-Dx=1", "ok"), ("-Xlog:disable", "drift")])
def test_logs_add_up(liberty, host, last, state):
    started(liberty, *(f"-Xlog:{log}" for log in LOGS), last)
    for wanted in (*LOGS, " + ".join(LOGS[::-1])):
        assert host.row(f"app: {{jvm: {{Xlog: '{wanted}'}}}}")["state"] == state


def test_our_log_leaves_the_owners_in_place(liberty):
    liberty.put("server.env", f"JVM_ARGS=-Xlog:{LOGS[1]}\n")
    write(liberty, {"Xlog": LOGS[0]})
    assert liberty.seen("jvm", "Xlog")["stored"] == " + ".join(LOGS)


def test_import_keeps_every_log_and_nothing_that_is_void(tmp_path):
    given = ["-Xss2m", "-XX:ThreadStackSize=512", "-Xmn100m", "-XX:NewRatio=4", *(f"-Xlog:{log}" for log in LOGS)]
    (tmp_path / "jvm.options").write_text("\n".join(given))
    draft = importers.import_files([str(tmp_path / "jvm.options")])
    assert draft.values("jvm") == {"XX:ThreadStackSize": "512", "Xmn": "100m", "Xlog": " + ".join(LOGS)}


@pytest.mark.parametrize(
    ("given", "on"),
    [
        ((), "true"),
        (("-Xmx60g",), "false"),
        (("-Xmx30g", "-Xgcpolicy:metronome"), "false"),
        (("-Xcompressedrefs", "-Xnocompressedrefs"), "false"),
        (("-XX:-UseCompressedOops",), "false"),
        (("-Xcompressedrefs", "-XX:-UseCompressedOops"), "false"),
        (("-XX:-UseCompressedOops", "-Xcompressedrefs"), "true"),
    ],
)
def test_openj9_compresses_references_by_itself(liberty, given, on):
    liberty.put("/jdk/lib/default/libj9vm29.so", "")
    started(liberty, *given)
    seen = liberty.seen("jvm", "Xcompressedrefs")
    assert (seen["stored"], seen["running"]) == (on, on)
    assert options.spell("Xcompressedrefs", "false") == "-Xnocompressedrefs"


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (("-XX:+LegacyXlogOption", "-Xlog:gc"), "Xlog: gc"),
        (("-Xgcthreads2", "-XX:ParallelGCThreads=8"), "Xgcthreads: 2"),
        (("-XX:ParallelGCThreads=8", "-Xgcthreads2"), "XX:ParallelGCThreads: 8"),
        (("-Xverbosegclog:a.log", "-Xloggc:b.log"), "Xverbosegclog: a.log"),
        (("-Xss1m", "-XX:ThreadStackSize=512"), "Xss: 512k"),
        (("-Xmn256m", "-Xgcpolicy:optthruput"), "Xmn: 256m"),
        (("-Xmos256m", "-Xgcpolicy:balanced"), "Xmos: 256m"),
        (("-Xms256m", "-Xgcpolicy:metronome"), "Xms: 256m"),
        (("-XX:+DisableExplicitGC",), "Xdisableexplicitgc: false"),
        (("-XX:+DisableExplicitGC", "-Xenableexplicitgc"), "XX:DisableExplicitGC: true"),
    ],
)
def test_one_of_openj9s_options_can_undo_another(liberty, host, given, wanted):
    liberty.put("/jdk/lib/default/libj9vm29.so", "")
    started(liberty, *given)
    assert host.row(f"app: {{jvm: {{{wanted}}}}}")["state"] == "drift"


@pytest.mark.parametrize(
    ("log", "state"), [(LOGS[0], "ok"), (LOGS[1], "drift"), ("gc=warning", "drift"), ("heap+gc", "ok")]
)
def test_openj9_logs_collections_and_nothing_else(liberty, host, log, state):
    liberty.put("/jdk/lib/default/libj9vm29.so", "")
    started(liberty, f"-Xlog:{log}")
    assert host.row(f"app: {{jvm: {{Xlog: '{log}'}}}}")["state"] == state


@pytest.mark.parametrize(
    ("given", "wanted", "state"),
    [
        (("-XX:ThreadStackSize=512",), "XX:ThreadStackSize: 512", "unsupported"),
        (("-XX:MaxNewSize=64m",), "XX:MaxNewSize: 64m", "unsupported"),
        (("-XX:MinRAMPercentage=40",), "XX:MinRAMPercentage: 40", "unsupported"),
        (("-Xss1m", "-XX:ThreadStackSize=512"), "Xss: 1m", "ok"),
        (("-Xmn256m", "-XX:MaxNewSize=64m"), "Xmn: 256m", "ok"),
        (("-Xmos256m", "-Xgcpolicy:optthruput"), "Xmos: 256m", "ok"),
        (("-Xmox512m", "-Xgcpolicy:optavgpause"), "Xmox: 512m", "ok"),
        (("-Xmox512m", "-Xgcpolicy:nogc"), "Xmox: 512m", "ok"),
    ],
)
def test_openj9_has_its_own_sizes(liberty, host, given, wanted, state):
    liberty.put("/jdk/lib/default/libj9vm29.so", "")
    started(liberty, *given)
    assert host.row(f"app: {{jvm: {{{wanted}}}}}")["state"] == state


@pytest.mark.parametrize(
    ("given", "wanted", "pages_kb", "running", "state"),
    [
        ("-Xlp", "true", (4, 2048), "true", "ok"),
        ("-Xlp", "true", (4,), "false", "pending_restart"),
        ("-Xlp1g", "1g", (4, 2048, 1048576), "1g", "ok"),
        ("-Xlp1g", "1g", (4, 2048), "2m", "pending_restart"),
        ("-Xlp64k", "64k", (64,), "64k", "ok"),
        ("-Xlp64K", "64k", (64,), "64K", "ok"),
        ("-Xlp1g -Xlp", "1g", (4, 1048576), "1g", "ok"),
        ("-Xlp1g -Xlp", "true", (4, 1048576), "1g", "drift"),
        ("-Xlp:objectheap:pagesize=2m -Xlp", "true", (4, 2048), "objectheap:pagesize=2m", "drift"),
        ("-Xlp1g -Xlp:codecache:pagesize=2m -Xlp", "true", (4, 1048576), "codecache:pagesize=2m", "drift"),
        ("-Xlp:gcmetadata:pagesize=2m -Xlp", "true", (4, 2048), None, "unreadable"),
        ("-Xlp:codecache:pagesize=2m", "false", (4,), "codecache:pagesize=2m", "drift"),
    ],
)
def test_large_pages_are_ok_only_if_openj9_got_them(liberty, host, given, wanted, pages_kb, running, state):
    liberty.put("/jdk/lib/default/libj9vm29.so", "")
    started(liberty, *given.split())
    liberty.put("/proc/77/smaps", "".join(mapping("rw-p", kb) for kb in pages_kb))
    row = host.row(f"app: {{jvm: {{Xlp: {wanted}}}}}")
    assert (row["running"], row["state"]) == (running, state)


@pytest.mark.parametrize(("given", "wanted"), [("-Xlp", "true"), ("-Xlp2m", "2m")])
def test_large_pages_of_the_code_cache_are_not_the_heaps(liberty, host, given, wanted):
    liberty.put("/jdk/lib/default/libj9vm29.so", "")
    started(liberty, given)
    liberty.put("/proc/77/smaps", mapping("rw-p", 4) + mapping("rwxs", 2048) + mapping("r--p", 4))
    row = host.row(f"app: {{jvm: {{Xlp: {wanted}}}}}")
    assert (row["running"], row["state"]) == ("false", "pending_restart")


@pytest.mark.parametrize("refused", [False, True])
def test_large_pages_alone_are_unreadable_without_the_mappings(liberty, host, refused):
    liberty.put("/jdk/lib/default/libj9vm29.so", "")
    started(liberty, "-Xlp", "-Xmx1g")
    if refused:
        liberty.path("/proc/77/smaps").mkdir()  # even root cannot read that
    assert host.row("app: {jvm: {Xlp: true}}")["state"] == "unreadable"
    assert liberty.read("jvm", "Xlp", "Xmx")["settings"]["Xmx"]["running"] == "1g"


def mapping(access, page_kb):
    return f"c0000000-100000000 {access} 00000000 00:00 0\nSize: 1048576 kB\nKernelPageSize: {page_kb:8} kB\n"


@pytest.mark.parametrize(
    ("given", "wanted", "refused"),
    [
        (("-Xmns64m",), "Xmn: 256m", True),
        (("-Xmox512m",), "Xmo: 256m", True),
        (("-Xmox512m",), "Xmn: 256m", False),
        (("-Xms256m",), "Xmn: 256m", True),
        (("-Xms1g", "-Xmn256m"), "Xms: 256m", True),
        (("-Xms1g", "-Xmn256m"), "Xms: 512m", False),
        (("-Xms256m", "-Xgcpolicy:balanced"), "Xmn: 256m", False),
        (("-Xms512m", "-Xgcpolicy:optthruput"), "Xmos: 256m", True),
        (("-Xms512m", "-Xmx512m", "-Xgcpolicy:optthruput"), "Xmos: 512m", False),
        (("-Xms512m", "-Xgcpolicy:optthruput"), "Xmox: 256m", True),
        (("-Xms512m", "-Xgcpolicy:optthruput"), "Xmox: 512m", False),
        (("-Xms1g", "-Xmn256m"), "Xmo: 800m", True),
        (("-Xms1g", "-Xmn256m"), "Xmos: 512m", True),
        (("-Xms1g", "-Xmn256m"), "Xmo: 768m", False),
        (("-Xms1g", "-Xmn256m"), "Xmox: 512m", True),
        (("-Xms1g", "-Xmn256m"), "Xmox: 2g", False),
        (("-Xms1g", "-Xmos512m"), "Xmnx: 256m", True),
        (("-Xmnx256m", "-Xmox512m"), "Xms: 1g", True),
        (("-Xmnx256m",), "Xms: 1g", False),
        (("-Xmnx256m",), "Xmns: 512m", True),
        (("-Xmnx256m", "-Xgcpolicy:balanced"), "Xmns: 512m", True),
        (("-Xmnx256m", "-Xgcpolicy:optthruput"), "Xmns: 512m", True),
        (("-Xmos512m",), "Xmox: 256m", True),
        (("-Xmx1g", "-Xmn256m"), "Xmox: 800m", True),
        (("-Xmx1g", "-Xmns256m"), "Xmos: 800m", True),
        (("-Xmx1g", "-Xmns256m"), "Xmox: 1g", False),
        (("-Xmx1g", "-Xmn256m"), "Xmo: 768m", False),
        (("-Xmx1g", "-Xmn256m"), "Xmx: 256m", True),
        (("-Xmx1g", "-Xmn512m", "-Xgcpolicy:optthruput"), "Xmx: 256m", True),
        (("-Xmx1g", "-Xmn512m", "-Xgcpolicy:optthruput"), "Xmx: 512m", False),
        (("-Xmx1g", "-Xmnx512m", "-Xgcpolicy:metronome"), "Xmx: 256m", True),
        (("-Xmx1g", "-Xmn512m", "-Xgcpolicy:metronome"), "Xmx: 512m", False),
        (("-Xmx1g", "-Xmox512m", "-Xgcpolicy:balanced"), "Xmx: 256m", True),
        (("-Xmx1g", "-Xmo512m", "-Xgcpolicy:balanced"), "Xmx: 512m", False),
        (("-Xms512m", "-Xmos512m", "-Xgcpolicy:balanced"), "Xms: 1g", True),
        (("-Xms1g", "-Xmn256m", "-Xgcpolicy:balanced"), "Xmos: 1g", False),
        (("-Xmos512m", "-Xgcpolicy:metronome"), "Xmox: 256m", True),
    ],
)
def test_a_size_that_openj9_would_not_start_with_beside_the_owners_is_refused(liberty, host, given, wanted, refused):
    liberty.put("/jdk/lib/default/libj9vm29.so", "")
    started(liberty, *given)
    assert ("heap-generation" in broken_rules(host, wanted)) == refused


def test_hotspot_takes_a_young_generation_as_large_as_the_first_heap(liberty, host):
    started(liberty, "-Xms256m")
    assert "heap-generation" not in broken_rules(host, "Xmn: 256m")


def broken_rules(host, wanted):
    """With the host asked for what the rules read, as in a real plan."""
    host.baseline_file.write_text(f"app: {{jvm: {{{wanted}}}}}")
    spec = HostSpec("one", host.groups, str(host.baseline_file), products=host.products, options=host.options)
    hosts = selection.assemble([spec], ["one"])
    visit = Visit(host.call({**hosts.request("one"), "journal": True, "edited": True}))
    _, report = planning.make_plan("apply", hosts, {"one": visit}, Options())
    return {finding["id"] for finding in report["findings"] if finding["state"] == "broken"}


def test_openj9_reads_both_of_its_variables():
    variables = {"OPENJ9_JAVA_OPTIONS": ("-Xmx1g -Xss1m", ""), "IBM_JAVA_OPTIONS": ("-Xmx2g", "")}
    values = options.in_force(option_files.assembled([], variables, lambda _: None, "openj9", 17))
    assert (values["Xmx"][0], values["Xss"][0]) == ("2g", "1m")


def test_websphere_takes_either_spelling_for_a_switchs_own():
    item = SimpleNamespace(attributes={websphere.GENERIC: "-XX:+DisableExplicitGC -Xenableexplicitgc -Xrs"})
    for key in ("Xdisableexplicitgc", "XX:DisableExplicitGC"):
        assert websphere.share(item, key)["words"] == ["-XX:+DisableExplicitGC", "-Xenableexplicitgc"]


def test_websphere_keeps_the_owners_dumps_and_replaces_only_ours():
    now = {"words": ["-Xdump:heap:events=user", "-Xdump:java:events=vmstop"]}
    new = websphere.share_for("Xdump", "system:none", now, "java:events=vmstop")
    assert new["words"] == ["-Xdump:heap:events=user", "-Xdump:system:none"]


@pytest.mark.parametrize(
    ("argument", "wanted", "flags"),
    [
        ("-XX:G1HeapRegionSize=6m", "'XX:G1HeapRegionSize': 6m", ["G1HeapRegionSize = 8388608"]),
        ("-XX:+UseLargePages", "'XX:UseLargePages': true", ["UseLargePages = false"]),
        ("-XX:MetaspaceSize=256m", "'XX:MetaspaceSize': 256m", ["MetaspaceSize = 134217728"]),
        ("-Xmn200m", "Xmn: 200m", ["NewSize = 104857600", "MaxNewSize = 209715200"]),
    ],
)
def test_a_value_that_hotspot_adjusts_does_not_wait_for_a_restart(liberty, host, monkeypatch, argument, wanted, flags):
    hotspot(monkeypatch, host, *flags)
    started(liberty, argument)
    row = host.row(f"app: {{jvm: {{{wanted}}}}}")
    assert (row["state"], "changed it" in row["detail"]) == ("drift", True)
    assert host.plan(f"app: {{jvm: {{{wanted}}}}}", restart=["app"])[0].steps == {}
    liberty.start()
    assert host.row(f"app: {{jvm: {{{wanted}}}}}")["state"] == "pending_restart"


@pytest.mark.parametrize("named", ["@args", "-XX:VMOptionsFile=args"])
def test_a_file_of_arguments_is_stored_and_ours_still_win(liberty, host, named):
    liberty.put("/opt/wlp/bin/server", "enable_variable_expansion")
    liberty.put("server.env", f"JVM_ARGS={named}\n")
    liberty.put("args", "-Xmx1g\n")
    liberty.start(named)
    os.symlink(liberty.folder, liberty.path("/proc/77/cwd"))
    assert host.row("app: {jvm: {Xmx: 1g}}")["state"] == "ok"
    liberty.start(named, age=60)
    liberty.put("args", "-Xmx2g\n")
    seen = liberty.seen("jvm", "Xmx")
    assert (seen["stored"], seen["source"], seen["stale"]) == ("2g", "args", True)
    write(liberty, {"Xmx": "1g"})
    assert liberty.seen("jvm", "Xmx")["stored"] == "1g"


@pytest.mark.parametrize(
    ("files", "stored"),
    [
        ({UNIT: f"ExecStart={RUN} -Xmx2g"}, "2g"),
        ({UNIT: f'Environment="MORE=-Xms1g -Xmx2g"\nExecStart={RUN} $MORE'}, "2g"),
        ({UNIT: f"EnvironmentFile=-/etc/app/*\nExecStart={RUN}",
          "/etc/app/a": 'JVM_ARGS = "-Xms1g \\\n-Xmx3g"\n'}, "3g"),
        ({UNIT: f"Environment=JVM_ARGS=-Xmx2g\nUnsetEnvironment=JVM_ARGS\nExecStart={RUN}"}, "1g"),
        ({UNIT: f"ExecStart={RUN}", "/etc/systemd/system.conf": "[Manager]\nDefaultEnvironment=JVM_ARGS=-Xmx4g"}, "4g"),
        ({UNIT: "ExecStart=/srv/go", "/etc/default/app": "HEAP=5g\n",
          "/srv/go": f'#!/bin/sh\n[ -f /etc/default/app ] && . /etc/default/app\nexport JVM_ARGS="-Xmx$HEAP"\n'
                     f"if false; then\n  JVM_ARGS=-Xmx9g\nfi\nexec {RUN}\n"}, "5g"),
        ({UNIT: "ExecStart=/srv/go", "/srv/go": f"#!/bin/sh\nJVM_ARGS=-Xmx5g\nexec {RUN}\n"}, "1g"),
    ],
)  # fmt: skip
def test_all_that_the_unit_adds_is_stored(liberty, files, stored):
    for name, text in files.items():
        liberty.put(name, f"[Service]\n{text}" if name == UNIT else text)
    started(liberty, "-Xmx1g", cgroup="/system.slice/app.service")
    assert liberty.seen("jvm", "Xmx")["stored"] == stored


def test_a_variable_on_the_units_command_line_wins(liberty):
    liberty.put(UNIT, f"[Service]\nExecStart={RUN} -- --threads=55\n")
    liberty.put(
        "server.xml", '<server><variable name="threads" value="40"/><executor maxThreads="${threads}"/></server>'
    )
    assert liberty.seen("liberty", "executor.maxThreads")["stored"] == "55"


def test_a_later_default_replaces_a_value_and_variables_may_lie_in_a_folder(liberty):
    source = '<dataSource id="%s"><connectionManager maxPoolSize="${%s}"/></dataSource>'
    defined = '<variable name="a" value="11"/><variable name="pool/max" defaultValue="41"/>'
    liberty.put("server.xml", f"<server>{defined}{source % ('a', 'a')}{source % ('d', 'pool/max')}</server>")
    liberty.put("configDropins/overrides/vars.xml", '<server><variable name="a" defaultValue="12"/></server>')
    liberty.put("variables/pool/max", "42")
    assert pools(liberty) == {"a": "12", "d": "42"}
    imported = importers.import_files([str(liberty.path("server.xml"))]).values("liberty")
    assert list(imported.values()) == ["12", "42"]


def test_an_edit_of_server_env_leaves_the_running_value_known(liberty, monkeypatch):
    pool = '<dataSource id="a"><connectionManager maxPoolSize="${size}"/></dataSource>'
    liberty.put("server.xml", f"<server>{pool}</server>")
    liberty.start(environment="size=7")
    liberty.put("server.env", "size=8\nJAVA_HOME=/jdk\n")
    edited = f"{liberty.folder}/server.env"
    monkeypatch.setattr(messages, "modified", lambda _, paths: time.time() + 60 if edited in paths else 0)
    assert (pools(liberty), pools(liberty, "running")) == ({"a": "8"}, {"a": "7"})


def test_our_file_does_not_keep_a_deleted_data_source_alive(liberty):
    liberty.put("configDropins/overrides/zz-tiertune.xml", '<server><include location="tiertune.xml"/></server>')
    held = '<dataSource id="%s"><connectionManager maxPoolSize="9"/></dataSource>'
    liberty.put("tiertune.xml", f"<server>{held % 'orders'}{held % 'old'}</server>")
    assert pools(liberty) == {"orders": "9", "stock": "50", "jdbc/bare": "50"}


def test_a_reference_beats_a_nested_pool_and_a_change_reaches_all_who_share_it(liberty, host):
    source = '<dataSource id="%s" connectionManagerRef="both"><connectionManager maxPoolSize="62"/></dataSource>'
    shared = '<connectionManager id="both" maxPoolSize="61"/>'
    liberty.put("server.xml", f"<server>{shared}{source % 'a'}{source % 'b'}</server>")
    liberty.start()
    assert pools(liberty) == {"a": "61", "b": "61"}
    plan, _ = host.plan("app: {liberty: {'connectionManager[a].maxPoolSize': 70}}")
    changes = {change.key: change.to for step in plan.steps["one"] for change in step.changes}
    assert changes == {"connectionManager[a].maxPoolSize": "70", "connectionManager[b].maxPoolSize": "70"}


@pytest.mark.parametrize(
    ("settings", "broken"),
    [
        ("Xmx: 1g, 'XX:MaxRAMPercentage': 75", True),
        ("Xmx: null, 'XX:MaxRAMPercentage': 75", False),
        ("Xss: 2m, 'XX:ThreadStackSize': 512", True),
        ("Xss: 2m, 'XX:ThreadStackSize': 2048", False),
    ],
)
def test_a_baseline_that_cancels_itself_is_not_applied(liberty, host, settings, broken):
    liberty.start()
    plan, outcome = host.plan(f"app: {{jvm: {{{settings}}}}}")
    assert ("setting-cancelled" in [finding["id"] for finding in outcome["findings"]], plan is None) == (broken, broken)


def test_shenandoah_is_no_error_on_a_java_that_may_have_it(liberty, host, monkeypatch):
    liberty.put("/jdk/release", 'JAVA_VERSION="11.0.25"')
    liberty.start()
    baseline = "app: {jvm: {'XX:UseShenandoahGC': true}}"

    def refusals():
        return [one["severity"] for one in host.plan(baseline)[1]["findings"] if one["id"] == "jvm-flag-refused"]

    assert refusals() == ["warning"]
    hotspot(monkeypatch, host, "UseShenandoahGC = false")
    assert refusals() == []


def test_a_server_without_a_unit_is_started_again_with_its_variables(liberty, monkeypatch):
    liberty.start(name="one\0--\0--threads=55")
    host, scripts = liberty.host(), []
    monkeypatch.setattr(host, "run", lambda _, stdin, **__: scripts.append(stdin) or Completed(0, "", ""))
    lifecycle.restart_by_script(host, discovery.named(host, "one"), set())
    assert [script.partition("/bin/server ")[2] for script in scripts] == [
        "stop one </dev/null\n",
        "start one -- --threads=55 </dev/null\n",
    ]
    shutil.rmtree(liberty.path("/proc/77"))
    assert discovery.named(liberty.host(), "one").arguments == ["--", "--threads=55"]
