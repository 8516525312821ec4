from tiertune.lab import hosts

VALUES = "cat /proc/sys/net/core/somaxconn /sys/class/net/eth0/mtu"


def test_the_values_hold_now_and_after_a_restart(lab):
    assert lab.host("bare1").check_output(VALUES).split() == ["5000", "1400"]
    lab.engine.run("restart", lab.container("bare1"))
    hosts.wait_for_boot(lab.state)
    assert lab.host("bare1").check_output(f"systemctl is-system-running --wait; {VALUES}").split() == [
        "running",
        "5000",
        "1400",
    ]
