"""A trader's session with the sample application."""

from __future__ import annotations

import json
import urllib.error
import urllib.parse
import urllib.request
from dataclasses import dataclass
from typing import Any

from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError


@dataclass(frozen=True)
class Trade:
    order: int
    symbol: str
    quantity: int
    price: float
    clone: str

    def __str__(self) -> str:
        return f"Bought {self.quantity} {self.symbol} at {self.price:.2f}: order {self.order}, through {self.clone}"


class Session:
    """Keeps its cookie, so a balancer keeps it on one clone. `url` is the front door, with or without /trade/."""

    def __init__(self, url: str, timeout: float = 30) -> None:
        self.root = application_root(url)
        self.timeout = timeout
        self.clone = ""  # the one that answered last
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )

    def get(self, page: str, **fields: object) -> Any:
        return self._ask(f"{self.root}/{page}?{urllib.parse.urlencode(fields)}", None)

    def post(self, page: str, **fields: object) -> Any:
        return self._ask(f"{self.root}/{page}", urllib.parse.urlencode(fields).encode())

    def log_in(self, trader: int = 0) -> Session:
        self.post("login", name=f"trader{trader}", password=f"trader{trader}")
        return self

    def _ask(self, url: str, form: bytes | None) -> Any:
        try:
            with self._opener.open(url, form, self.timeout) as response:
                self.clone = response.headers.get("X-Clone", "")
                return json.load(response)
        except urllib.error.HTTPError as error:
            body = " ".join(error.read(200).decode(errors="replace").split())
            raise TiertuneError(f"{url} answered {error.code}: {body}") from error
        except (OSError, ValueError) as error:
            raise TiertuneError(f"{url} did not answer as the sample application: {error}") from error


def application_root(url: str) -> str:
    return url.strip().rstrip("/").removesuffix("/health").removesuffix("/trade") + "/trade"


def make_trade(url: str, trader: int = 0, symbol: str = "S1", quantity: int = 10) -> Trade:
    """Logs in, buys, and sees the committed order in the portfolio."""
    session = Session(url).log_in(trader)
    order = session.post("buy", symbol=symbol, quantity=quantity)
    trade = Trade(order["order"], symbol, quantity, order["price"], session.clone)
    if trade.order not in [listed["id"] for listed in session.get("portfolio")["orders"]]:
        raise TiertuneError(f"order {trade.order} was accepted, but is not in the portfolio")
    session.post("logout")
    return trade
