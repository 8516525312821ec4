"""What the tasks of a rollout share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ..action import Action
from .operations import Operator
from .progress import Progress


class RolloutAction(Action):
    def operator(self) -> Operator:
        run = {**self.store.get("run"), "baseline": self.store.get("baseline", self.host)}
        return Operator(self.call, self.store.get("request", self.host), run, self.store.get("options"))

    @contextmanager
    def progress(self) -> Iterator[Progress]:
        """Saved even if the task fails."""
        progress = self.store.get("progress", self.host, Progress())
        try:
            yield progress
        finally:
            self.store.put("progress", progress, self.host)

    def start_step(self, progress: Progress) -> int | None:
        """The index of the step that this task belongs to; None if the rollout halted before it began."""
        own = [index for index, step in enumerate(progress.steps) if step.stage == self.variable("_rollout_stage")]
        index: int = own[self.variable("_rollout_index")]
        if index not in progress.outcomes:
            if self.store.get("halted") and not progress.failures:
                return None
            progress.current, progress.outcomes[index], progress.needs = index, "done", None
        return index
