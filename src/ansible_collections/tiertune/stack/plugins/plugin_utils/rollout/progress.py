"""What has happened on one host in this run, and how to take it back."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from ...module_utils.masking import masked_text
from .steps import RETREAT, Step


@dataclass
class Progress:
    steps: list[Step] = field(default_factory=list)
    outcomes: dict[int, str] = field(default_factory=dict)  # by step; a step with none was not reached
    notes: dict[int, list[str]] = field(default_factory=dict)
    entries: list[int] = field(default_factory=list)  # the journal entries that this run made
    last_entry: int = 0  # the journal's newest, when the plan was made
    restarted: list[int] = field(default_factory=list)
    drained: list[int] = field(default_factory=list)  # steps whose service is out of its balancer now
    current: int | None = None
    needs: str | None = None  # what the current step's service still needs
    failures: list[str] = field(default_factory=list)
    locked: bool = False
    revision: list[int] = field(default_factory=list)  # of the journal, when the plan was made

    def note(self, index: int, notes: list[str]) -> None:
        self.notes.setdefault(index, []).extend(map(masked_text, notes))

    def lost_answer(self) -> None:
        """A step finishes on the host even if the connection breaks, so a retreat must take it back too."""
        self.entries.append(max([self.last_entry, *self.entries]) + 1)

    def add_retreat(self) -> None:
        """Steps that put the host back as it was: all files first, then each service that we disturbed."""
        disturbed = dict.fromkeys([*reversed(self.drained), *reversed(self.restarted)])
        if self.entries:
            interrupted = any(
                self.steps[index].may_interrupt and not self.steps[index].service for index in self.outcomes
            )
            self.steps.append(Step(RETREAT, undo=list(self.entries), may_interrupt=interrupted))
        for index in disturbed:
            step = replace(self.steps[index], stage=RETREAT, changes=[], writes={}, undo=[])
            step.revive = index in self.restarted
            if index in self.drained:
                self.drained.append(len(self.steps))
            self.steps.append(step)

    def account(self, host: str) -> list[dict[str, Any]]:
        retreats = [index for index, step in enumerate(self.steps) if step.stage == RETREAT]
        put_back = bool(retreats) and all(self.outcomes.get(index) not in (None, "failed") for index in retreats)
        rows = []
        for index, step in enumerate(self.steps):
            outcome = self.outcomes.get(index, "not started")
            if put_back and index in self.outcomes:
                outcome = "failed, put back" if outcome == "failed" else "put back"
            if step.stage != RETREAT:
                rows.append({"host": host, "step": str(step), "outcome": outcome, "notes": self.notes.get(index, [])})
        return rows
