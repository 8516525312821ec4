"""Under load the clones hold many connections, the database sees few, and no request fails."""

import time
from concurrent.futures import ThreadPoolExecutor

from tiertune.workload import Session

CONCENTRATOR = 5  # baseline.yml's default_pool_size
TRADERS = 48
SECONDS = 30


def test_the_database_sees_no_more_than_the_concentrator_allows(lab):
    lab.wait_for_answer()
    end = time.monotonic() + SECONDS

    def trade(number):
        session, orders = Session(lab.url, timeout=60).log_in(number), 0
        while time.monotonic() < end:
            session.post("buy", symbol=f"S{number}", quantity=2)
            session.post("sell", symbol=f"S{number}", quantity=2)
            session.get("portfolio")
            orders += 2
        return session.clone, orders

    def sql(query):
        return int(lab.sql(query))

    def pooled():
        return len(lab.host("gw1").check_output("ss -Htn state established '( sport = :6432 )'").splitlines())

    before, at_database, in_pools = sql("SELECT count(*) FROM orders"), [], []
    with ThreadPoolExecutor(TRADERS) as traders:
        running = [traders.submit(trade, number) for number in range(TRADERS)]
        while time.monotonic() < end:
            at_database.append(sql("SELECT count(*) FROM pg_stat_activity WHERE usename = 'trade'"))
            in_pools.append(pooled())
        clones, orders = zip(*(one.result() for one in running), strict=True)  # a failed request raises here

    print(f"{sum(orders)} orders; at most {max(in_pools)} pooled connections, and {max(at_database)} at the database")
    assert len(set(clones)) == 4
    assert sql("SELECT count(*) FROM orders") - before == sum(orders)
    assert 0 < max(at_database) <= CONCENTRATOR
    assert max(in_pools) >= 4 * CONCENTRATOR
