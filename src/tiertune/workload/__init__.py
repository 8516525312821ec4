"""The sample application: building it, and using it as a trader would."""

from tiertune.workload.build import SOURCE, build_war
from tiertune.workload.client import Session, Trade, make_trade

__all__ = ["SOURCE", "Session", "Trade", "build_war", "make_trade"]
