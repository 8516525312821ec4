import pytest

from ansible_collections.tiertune.stack.plugins.plugin_utils import importers


@pytest.mark.parametrize(
    ("file", "layer", "selector", "expected"),
    [
        (
            "tunables/no-F-L-aix7.1.3",
            "no",
            None,
            {"sb_max": "1048576", "tcp_ephemeral_high": "65535", "ipsendredirects": "0", "thewall": None},
        ),
        (
            "tunables/no-F-L-aix7.1.4-tcp-squeezed",
            "no",
            None,
            {"rfc1323": "0", "tcp_sendspace": "16384", "rto_high": None},
        ),
        ("tunables/no-F-L-aix7.2.1-squeezed", "no", None, {"nbc_limit": "262144", "somaxconn": "1024"}),
        ("tunables/no-a", "no", None, {"somaxconn": "1024", "arpqsize": None, "thewall": None}),
        (
            "tunables/vmo-F-L-aix7.1.3",
            "vmo",
            None,
            {"minfree": "960", "maxperm%": None, "ame_cpus_per_pool": None, "kernel_heap_psize": None},
        ),
        ("tunables/vmo-F-L-aix7.2.1-squeezed", "vmo", None, {"minperm%": "3", "lgpg_regions": "0"}),
        (
            "tunables/ioo-F-L-aix7.1.3",
            "ioo",
            None,
            {"aio_maxreqs": "131072", "j2_dynamicBufferPreallocation": "16", "aio_active": None},
        ),
        (
            "tunables/ioo-F-L-aix7.2.1-squeezed",
            "ioo",
            None,
            {"j2_dynamicBufferPreallocation": "16", "dk_lbp_enabled": None},
        ),
        ("tunables/nextboot-admin-wiki", "no", None, {"tcp_recvspace": "262144", "udp_ephemeral_low": "9000"}),
        ("tunables/nextboot-admin-wiki", "vmo", None, {"minperm%": "3", "strict_maxperm": "0"}),
        ("security-limits/header-and-default", "limits", None, {"fsize": "-1", "data": "262144", "nofiles": "2000"}),
        ("security-limits/oracle-admin-stanzas", "limits", "oracle", {"nofiles": "-1", "stack_hard": "-1"}),
        ("lsattr/en-interface", "device", "en[0-9]*", {"mtu": "1500", "rfc1323": None, "mtu_bypass": "off"}),
        ("lsattr/hdisk-aixpcm", "device", "hdisk*", {"queue_depth": "20", "algorithm": "shortest_queue", "pvid": None}),
        ("lsattr/hdisk-sddpcm", "device", "hdisk*", {"max_transfer": "0x40000", "location": None}),
        ("lsattr/sys0-aix7.1.3", "device", "sys0", {"ncargs": "1024", "fwversion": None}),
    ],
)
def test_real_output_imports_with_its_values(samples, file, layer, selector, expected):
    draft = importers.import_files([samples / f"aix-{file}.txt"])
    found = draft.values(f"aix_{layer}", selector)
    assert {key: found.get(key) for key in expected} == expected
    assert f"aix_{layer}" in draft.text()


def test_abbreviated_numbers_are_binary(tmp_path):
    rows = ["sb_max 8E-1 1M 1M 4K 8E-1 byte D", "tcp_ephemeral_low 32K+1 32K 32K 1K 65534 numeric D"]
    (tmp_path / "no.txt").write_text("\n".join(["NAME CUR DEF BOOT MIN MAX UNIT TYPE", *rows]))
    found = importers.import_files([tmp_path / "no.txt"]).values("aix_no")
    assert found == {"sb_max": str(2**63 - 1), "tcp_ephemeral_low": "32769"}
