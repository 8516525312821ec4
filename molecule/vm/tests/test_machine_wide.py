import time

from tiertune.lab import hosts

TUNED = {
    "cat /proc/sys/vm/swappiness": "5",
    "awk '/HugePages_Total/ {print $2}' /proc/meminfo": "8",
    "cat /proc/sys/net/core/netdev_max_backlog": "20000",
    "cat /proc/sys/net/core/rmem_max": "16777216",
    "cat /proc/sys/net/core/wmem_max": "16777216",
    "cat /sys/kernel/mm/transparent_hugepage/enabled": "always madvise [never]",
    "su -s /bin/sh nobody -c 'ulimit -Sn'": "50000",
    "cat /sys/class/net/eth0/mtu": "1400",
}
BOOT_ID = "cat /proc/sys/kernel/random/boot_id"


def observed(lab):
    return {command: lab.host("vm").check_output(command) for command in TUNED}


def test_machine_wide_settings_are_in_force(lab):
    assert observed(lab) == TUNED
    assert lab.report("check", "--strict")["summary"] == {"ok": len(TUNED)}


def test_they_survive_a_reboot(lab):
    before = lab.host("vm").check_output(BOOT_ID)
    lab.host("vm").check_output("systemd-run --on-active=1 --timer-property=AccuracySec=1s systemctl reboot")
    for _ in range(150):  # until it has gone down, or is back already
        if lab.tiertune("ssh", "vm", BOOT_ID, expect=None).stdout.strip() != before:
            break
        time.sleep(2)
    hosts.wait_for_boot(lab.state)
    lab.host("vm").run("systemctl is-system-running --wait")
    assert lab.host("vm").check_output(BOOT_ID) != before
    assert observed(lab) == TUNED
    assert lab.report("check", "--strict")["summary"] == {"ok": len(TUNED)}


def test_rollback_after_the_reboot_returns_every_value(lab):
    lab.tiertune("rollback", "--yes", "--restart=db")
    after = observed(lab)
    assert [command for command in TUNED if after[command] == TUNED[command]] == []
    assert after["cat /proc/sys/vm/swappiness"] == "60"
    assert lab.host("vm").check_output("find /etc -name '*tiertune*'") == ""
