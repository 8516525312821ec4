import pytest
from rule_cases import findings, hosts, linted

from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError

RULE = """
rules:
  - id: licence
    values:
      limit: postgresql.max_connections
      pools: {sum: liberty.connectionManager.maxPoolSize}
    require: value.pools <= %s * value.limit
    message: "pools take {{ value.pools }} of {{ value.limit }}"
    fix: "raise it to {{ 2 * value.pools }}"
"""


def test_in_a_baseline(written):
    (finding,) = findings(linted(written("extends: oltp" + RULE % 0.79)), "licence")
    assert (finding["message"], finding["fix"], finding["severity"]) == (
        "pools take 80 of 100",
        "raise it to 160",
        "error",
    )
    assert findings(linted(written("extends: oltp" + RULE % 0.8)), "licence") == []


@pytest.mark.parametrize(("holder", "count"), [("db", 1), ("web", 0)])
def test_in_a_file_it_holds_for_the_hosts_that_name_it(written, holder, count):
    inventory = hosts(**{holder: {"rules": [str(written(RULE % 0.5))]}})
    assert len(findings(linted("oltp", inventory), "licence")) == count


def test_it_can_be_waived(written):
    waiver = "waivers: [{rule: licence, reason: renewal is signed, expires: 2031-01-01}]"
    assert findings(linted(written("extends: oltp" + RULE % 0.5 + waiver)), "licence", "waived")


def test_sizes_are_bytes_and_a_missing_value_is_listed(written):
    rule = "rules: [{id: heap, values: {heap: jvm.Xmx}, require: value.heap <= 2**30, message: too big}]\n"
    assert findings(linted(written(rule + "app: {jvm: {Xmx: 1025m}}")), "heap")
    assert not findings(linted(written(rule + "app: {jvm: {Xmx: 1g}}")), "heap")
    assert findings(linted(written(rule + "app: {jvm: {Xss: 1m}}")), "heap", "not_evaluated")


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("value.pools <=", "value.pool <=", r"site.yml:7: require: values has no pool; did you mean pools"),
        ("value.pools <=", "lookup('env', 'HOME') <=", "no calls"),
        ("value.pools <=", "value.pools +", "must be a comparison"),
        ("id: licence", "id: heap-order", "id of a shipped rule"),
        ("{sum:", "{mean:", "sum, min or max"),
        ("postgresql.max", "postgres.max", "did you mean postgresql"),
        ("    fix:", "    fxi:", "no field fxi"),
    ],
)
def test_a_broken_rule_names_its_cause(written, old, new, says):
    with pytest.raises(TiertuneError, match=says):
        linted(written("extends: oltp" + (RULE % 1).replace(old, new)))
