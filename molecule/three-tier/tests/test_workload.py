"""The sample application, used through the front door and checked in the database."""

import re
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError
from tiertune.workload import Session, make_trade


@pytest.fixture(scope="module")
def sql(lab):
    return lab.sql


def balance(sql, trader):
    return Decimal(sql(f"SELECT balance FROM accounts WHERE id = {trader}"))


def test_the_front_page_names_the_clone_and_the_database(lab):
    assert re.search(r'id="clone">\S*app\d/clone\d</strong>, from PostgreSQL', lab.wait_for_answer())


def test_a_trade_is_committed_and_paid_for(lab, sql):
    before = balance(sql, 11)
    trade = make_trade(lab.url, trader=11, symbol="S5", quantity=3)
    assert sql(f"SELECT account_id, symbol, side, quantity FROM orders WHERE id = {trade.order}") == "11|S5|buy|3"
    assert before - balance(sql, 11) == 3 * Decimal(str(trade.price))


def test_a_refused_sale_changes_nothing(lab, sql):
    state = "SELECT balance, volume, price FROM accounts, quotes WHERE id = 12 AND symbol = 'S6'"
    before = sql(state)
    with pytest.raises(TiertuneError, match=r"409.*not enough shares"):
        Session(lab.url).log_in(12).post("sell", symbol="S6", quantity=1000)
    assert sql(state) == before


def test_trades_at_once_on_one_account_lose_nothing(lab, sql):
    spent = "SELECT coalesce(sum(quantity * price), 0) FROM orders WHERE account_id = 13"
    before = balance(sql, 13) + Decimal(sql(spent))

    def buy(number):
        return Session(lab.url).log_in(13).post("buy", symbol=f"S{number % 3}", quantity=1)["order"]

    with ThreadPoolExecutor(8) as traders:
        assert len(set(traders.map(buy, range(24)))) == 24
    assert balance(sql, 13) + Decimal(sql(spent)) == before


@pytest.mark.parametrize(("logged", "table"), [("true", "ledger"), ("false", "ledger_unlogged")])
def test_the_batch_job_commits_at_its_interval(lab, sql, logged, table):
    sql(f"DELETE FROM {table} WHERE account_id = 14")
    Session(lab.url).log_in(14).post("batch", rows=25, commit=10, logged=logged)
    assert sql(f"SELECT count(*), count(DISTINCT xmin::text) FROM {table} WHERE account_id = 14") == "25|3"


@pytest.mark.parametrize(
    ("page", "fields", "complaint"),
    [
        ("login", {"name": "trader1", "password": "wrong"}, "401"),
        ("buy", {"symbol": "S1", "quantity": "-5"}, "400.*quantity"),
        ("buy", {"symbol": "O'Neil", "quantity": "1"}, "404.*no such share"),
        ("batch", {"rows": "100001", "commit": "1"}, "400.*rows"),
    ],
)
def test_bad_requests_are_refused(lab, page, fields, complaint):
    with pytest.raises(TiertuneError, match=complaint):
        Session(lab.url).log_in(15).post(page, **fields)
