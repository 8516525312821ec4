"""Thread dumps, and a stand-in for OpenJ9: its log and its jcmd print the forms that its manual and source show."""

import os

import pytest
from fake_host import FakeLinux
from simulated_watch import watched

from ansible_collections.tiertune.stack.plugins.module_utils.host import Host
from ansible_collections.tiertune.stack.plugins.module_utils.model import Service
from ansible_collections.tiertune.stack.plugins.module_utils.products.jvm import compilers, meter, threads
from ansible_collections.tiertune.stack.plugins.plugin_utils.observing.diagnosis import diagnose

SERVLET = "\tat com.ibm.ws.webcontainer.servlet.ServletWrapper.service(ServletWrapper.java:1260)\n"
COLLECTION = """\
<allocation-stats totalBytes="104857600" >
<gc-start id="1" type="global"><mem-info id="2" free="0" total="268435456" percent="0"></mem-info></gc-start>
<gc-end id="3" type="global" durationms="1.000">
  <mem-info id="4" free="16777216" total="268435456" percent="6">
  </mem-info>
</gc-end>
<exclusive-end id="5" durationms="{ms:.3f}" />
"""


def hotspot(number, state, *lines):
    body = "".join(f"\t{line}\n" for line in lines)
    return (
        f'"Default Executor-thread-{number}" #4 daemon nid=0x1\n   java.lang.Thread.State: {state}\n{body}{SERVLET}\n'
    )


def tally(*stacks):
    counted = threads.Tally()
    return counted.add(threads.parse("Full thread dump\n\n" + "".join(stacks))), counted.tables()


def test_a_tomcat_executor_of_any_name_takes_requests():
    worker = "\tat org.apache.tomcat.util.threads.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1191)\n"
    serving = "\tat org.apache.catalina.core.StandardWrapperValve.invoke(StandardWrapperValve.java:167)\n"
    levels, _ = tally(f'"shop-1" #1\n{serving}{worker}', f'"shop-2" #2\n{worker}', f'"main" #3\n{serving}')
    assert (levels["threads"], levels["busy_threads"]) == (2, 1)


def test_waiting_for_the_pool_is_not_contention():
    waiter = (
        "at java.lang.Object.wait(java.base@17.0.1/Native Method)",
        "- waiting on <0x01> (a java.lang.Object)",
        "at com.ibm.ejs.j2c.FreePool.queueRequest(FreePool.java:1)",
        "- locked <0x01> (a java.lang.Object)",
    )
    querying = hotspot(3, "RUNNABLE", "at com.ibm.ws.rsadapter.jdbc.WSJdbcPreparedStatement.executeQuery(W.java:1)")
    idle = hotspot(4, "WAITING", "at java.util.concurrent.ThreadPoolExecutor.getTask(T.java:1)").replace(SERVLET, "")
    levels, tables = tally(hotspot(1, "TIMED_WAITING", *waiter), hotspot(2, "BLOCKED", *waiter), querying, idle)
    assert levels == {
        "threads": 4,
        "busy_threads": 3,
        "pool_waiters": 2,
        "in_database": 1,
        "preparing": 0,
        "blocked": 0,
    }
    assert (tables["monitors"], tables["deadlocks"]) == ([], [])


def test_a_cycle_is_a_deadlock_and_those_behind_it_are_not_in_it():
    def stack(number, wants, has):
        lines = (f"at shop.Till.pay{number}(Till.java:1)", f"- waiting to lock <{wants}> (a shop.Ledger)")
        return hotspot(number, "BLOCKED", *lines, f"- locked <{has}> (a shop.Ledger)")

    (deadlock,) = tally(stack(3, "0xa", "0xc"), stack(1, "0xa", "0xb"), stack(2, "0xb", "0xa"))[1]["deadlocks"]
    assert deadlock["threads"] == "Default Executor-thread-1, Default Executor-thread-2"


@pytest.fixture
def openj9(tmp_path):
    linux = FakeLinux(tmp_path)
    blocked = "".join(
        f'"WebContainer : {n}" prio=5 Id={n} BLOCKED on shop.Cart@3551a94 owned by "WebContainer : 9" Id=9\n'
        f"\tat app//shop.Cart.add(Cart.java:18)\n{SERVLET}\n"
        for n in range(4)
    )
    holder = '"WebContainer : 9" prio=5 Id=9 RUNNABLE\n\tat java.base@17/java.lang.String.split(String.java:1)\n'
    holder += f"\tat app//shop.Cart.price(Cart.java:40)\n\t- locked shop.Cart@3551a94\n{SERVLET}\n"
    linux.put("/java/bin/jcmd", f"#!/bin/sh\n[ \"$2 $3\" = '7 Thread.print' ] && cat <<'END'\n{blocked}{holder}END\n")
    (linux.root / "java/bin/jcmd").chmod(0o755)
    linux.put("/proc/7/maps", "7f-80 r-xp /java/lib/default/libj9vm29.so\n")
    linux.put("/proc/7/cmdline", "java\0-Xverbosegclog:logs/heap.%seq.log,5,100\0")
    linux.put("/proc/7/status", f"Uid:\t{os.geteuid()}\t{os.geteuid()}\n")
    (linux.root / "proc/7/exe").symlink_to("/java/bin/java")
    (linux.root / "proc/7/fd").mkdir()
    return linux


def open_log(linux, number, text=""):
    head = '<verbosegc xmlns="http://www.ibm.com/j9/verbosegc">\n<attribute name="maxHeapSize" value="0x10000000" />\n'
    linux.put(f"/logs/heap.{number}.log", head + text)
    (linux.root / "proc/7/fd/5").unlink(missing_ok=True)
    (linux.root / "proc/7/fd/5").symlink_to(f"/logs/heap.{number}.log")


def watch(linux, monkeypatch, passing=lambda seconds: None):
    meters = meter.meters(Host({}, str(linux.root)), Service("websphere", "server1", "app", 7))
    return watched(monkeypatch, list(meters), passing)


@pytest.mark.parametrize("option", ["-Xloggc:logs/heap.%seq.log", "-Xlog:gc*:file=logs/heap.%seq.log:time"])
def test_openj9s_log_is_found_under_hotspots_options(openj9, monkeypatch, option):
    openj9.put("/proc/7/cmdline", f"java\0{option}\0")
    open_log(openj9, 1)
    assert watch(openj9, monkeypatch).unknown == []


def test_openj9s_log_is_followed_from_its_end_and_through_a_rotation(openj9, monkeypatch):
    open_log(openj9, 1, COLLECTION.format(ms=90000))
    calls = []

    def passing(seconds):
        calls.append(seconds)
        if len(calls) == 15:
            open_log(openj9, 2)
        with (openj9.root / f"logs/heap.{1 + (len(calls) >= 15)}.log").open("a") as log:
            log.write(COLLECTION.format(ms=250 * seconds))

    recording = watch(openj9, monkeypatch, passing)
    (jvm,) = recording.of("jvm")
    assert (jvm.rate("pause_seconds"), jvm.last("live_heap_mb")) == pytest.approx((0.25, 240), rel=0.01)
    heap, contention = diagnose(recording)
    assert heap.changes == {"jvm.Xmx": "1024m"}  # 240 / 0.4, and two seconds of new objects
    assert contention.evidence == (
        "4.0 of 5.0 working threads waited in shop.Cart.add for the lock of a shop.Cart, "
        "whose holder was in shop.Cart.price"
    )


def test_without_a_log_or_jcmd_it_says_what_to_enable(openj9, monkeypatch):
    (openj9.root / "java/bin/jcmd").unlink()
    recording = watch(openj9, monkeypatch)
    assert recording.series == []
    assert ["-Xverbosegclog" in recording.unknown[0], "take javacores" in recording.unknown[1]] == [True, True]


def test_a_compilers_work_is_told_from_its_wait_for_a_cpu(openj9):
    for task, name in ((8, "JIT Compilation"), (9, "C2 CompilerThre"), (10, "WebContainer : ")):
        openj9.put(f"/proc/7/task/{task}/comm", f"{name}\n")
        openj9.put(f"/proc/7/task/{task}/schedstat", "1000000000 3000000000 12\n")
    host = Host({}, str(openj9.root))
    found = compilers.seconds(host, compilers.threads(host, 7))
    assert found == {"compile_cpu": 2, "compile_wait": 6, "compile_seconds": 8}
