"""A rollout across hosts: reads them, plans, gives each host its machine, and sums up. It knows nothing of tasks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from ...module_utils.journal import STARTED, UNDOING, revision
from ..baselines.showing import without_withheld
from ..comparing import result
from ..comparing.result import Result
from ..errors import TiertuneError
from ..hosts.fleet import Fleet, Visit
from ..hosts.options import Options
from ..runstore import RunStore, Slot
from . import aftermath, document, foreseeing, planning, runs
from .applying import with_pending_values
from .guard import posts
from .liveness import Liveness
from .machine import Machine
from .operations import Balancer, Call, Operator
from .progress import Progress
from .rendering import Templates
from .steps import STAGES, Plan

# Reads a host within so many seconds, and never fails.
Visitor = Callable[[Mapping[str, Any], int], Visit]
_LOST = "a task of the site's hooks lost its connection, so the step was not finished"


@dataclass
class Route:
    """The hosts that each play of the playbook takes."""

    involved: list[str]  # to read back and unlock
    locking: list[str] = field(default_factory=list)
    hosts: dict[str, list[str]] = field(default_factory=lambda: {stage: [] for stage in STAGES})
    serial: dict[str, list[int | str]] = field(default_factory=dict)  # by stage: the sizes of its batches
    editing: list[str] = field(default_factory=list)  # to ask what the plan would do to their files


class Coordinator:
    """Its methods are in the order of a run. It keeps nothing itself, so each may be called in another process."""

    def __init__(self, store: RunStore) -> None:
        self.store, invocation = store, store.invocation.get()
        self.command, self.options = invocation.command, invocation.options
        self._run = Slot[runs.Run](store.folder, "run")
        self._planned = Slot[Result](store.folder, "planned")  # the result, should nothing be carried out
        self._going_ahead = Slot[bool](store.folder, "going-ahead")
        self._halted = Slot[bool](store.folder, "halted")
        self._proven = Slot[set[str]](store.folder, "proven")
        self.caller = Slot[aftermath.Caller](store.folder, "caller")
        self.concluded = Slot[bool](store.folder, "concluded")
        self.liveness = Liveness(store.folder)

    def open(self) -> None:
        self._run.put(runs.new_run(self.options.change or "(being planned)"))

    def survey(self, host: str, call: Call, visitor: Visitor, check_mode: bool) -> list[str]:
        """Reads a host and its journal, first clearing up after any run that died there. Gives notes."""
        with self.machine(host, call) as machine:
            operator, notes = machine.operator, []
            operator.request = {**operator.request, "edited": self.command == "rollback"}
            if self.options.restart and self.options.rolling:
                operator.request = with_pending_values(operator.request)
            visit = visitor(operator.request, self.options.timeout)
            unfinished = visit.reading and any(one["status"] in (STARTED, UNDOING) for one in visit.reading["history"])
            if visit.reading and (unfinished or visit.reading["drained"]) and not check_mode:
                try:
                    answer = operator.begin(reading=True)
                except TiertuneError as error:
                    visit = Visit(error=str(error))
                else:
                    visit, notes, machine.progress.locked = Visit(answer), answer["notes"], True
            elif unfinished:
                notes = [
                    "a change is under way or was cut short; an apply or rollback puts an unfinished step back first"
                ]
        self.store.visit(host).put(visit)
        return notes

    def balancers_beyond_limit(self) -> list[str]:
        """The web hosts that --limit leaves out, in front of what this run may restart."""
        fleet, tiers = self.store.fleet.get(), {"app", "web"} & set(self.options.restart)
        chosen = (fleet.specs[host] for host in fleet.selected if self.options.rolling)
        stacks = {stack for spec in chosen if tiers & set(spec.tiers or tiers) for stack in spec.stacks}
        webs = (fleet.specs[host] for host in fleet.left_out())
        return [spec.name for spec in webs if "web" in spec.groups and stacks & set(spec.stacks)]

    def survey_balancer(self, host: str, visitor: Visitor) -> None:
        """Reads only the services of such a host."""
        request = {**self.store.fleet.get().request(host), "layers": {}, "expected": [], "sizes": False}
        self.store.visit(host).put(visitor({**request, "resolve": True}, self.options.timeout))

    def plan(
        self, templates_of: Callable[[str], Templates], check_mode: bool, sliced: bool = False, diff: bool = False
    ) -> tuple[Route, document.Document | None]:
        """Gives the plan too, if it has steps and may be applied. In check mode the route leads to none of them."""
        balancers = {host: self.store.visit(host).get() for host in self.balancers_beyond_limit()}
        fleet, options = replace(self.store.fleet.get(), beyond_limit=balancers), self.options
        visits = self._visits(fleet)
        locked = [host for host in fleet.selected if (self._progress(host).find() or Progress()).locked]
        try:
            plan, outcome = self._permitted_plan(fleet, visits, templates_of, check_mode, sliced)
        except TiertuneError as error:
            plan, outcome = None, result.failed(self.command, str(error))
        self._planned.put(outcome)
        if plan is None or not plan.steps:
            return Route(locked), None
        editing = self._to_foresee(plan, diff or options.diff)
        if check_mode:
            return Route(locked, editing=editing), outcome["plan"]
        self._hand_over(plan, fleet, visits)
        hosts = {stage: plan.hosts_of(stage) for stage in STAGES}
        serial = {stage: _batches(stage, options) for stage in STAGES}
        involved = list(dict.fromkeys([*locked, *plan.steps]))
        self.liveness.locked(involved)
        return Route(involved, list(plan.steps), hosts, serial, editing), outcome["plan"]

    def foresee(self, host: str, call: Call) -> foreseeing.Foreseen:
        """Asks a host of `Route.editing` what its steps would do to its files."""
        hints, reading = self.store.request(host).get()["options"], self.store.visit(host).get().reading
        found = foreseeing.ask(self._question(host).get(), call, hints, reading)
        self._foreseen(host).put(found)
        return found

    def renew(self, host: str, call: Call) -> None:
        call({"op": "renew", "options": self.store.request(host).get()["options"], "run": self._run.get()})

    def halt_if_lost(self) -> None:
        if self.liveness.lost_a_host():
            self._halted.put(True)

    @contextmanager
    def machine(self, host: str, call: Call) -> Iterator[Machine]:
        """Its state is saved even if an action fails."""
        progress = self._progress(host).find() or Progress()
        run: runs.Run = {**self._run.get(), "baseline": progress.baseline}
        operator = Operator(call, self.store.request(host).get(), run, self.options)
        # There is nothing to go back to from a failed rollback, or from a first provisioning.
        may_retreat = self.command == "apply" and self.options.rolling
        try:
            yield Machine(
                progress,
                operator,
                may_retreat,
                lambda: bool(self._halted.find()) or self.liveness.abandoned,
                self._proven,
            )
        finally:
            self._progress(host).put(progress)
            if progress.failures:
                self._halted.put(True)

    def balancer(self, host: str, call: Call) -> Balancer:
        return Balancer(host, call, dict(self.store.fleet.get().specs[host].options))

    def release(self, host: str, visitor: Visitor) -> None:
        """Unlocks a host and reads it back."""
        request = {**self.store.request(host).get(), "op": "release", "run": self._run.get(), "then_read": True}
        self.store.visit(host).put(visitor(request, self.options.timeout))

    def conclude(self) -> Result:
        planned = self._with_edits(self._planned.get())
        if not self._going_ahead.find():
            return planned
        fleet, plan = self.store.fleet.get(), planned["plan"]
        visits = self._visits(fleet)
        lost = [host for host in plan["fingerprints"] if self._progress(host).get().agenda]
        visits.update({host: Visit(error=_LOST, unreachable=True) for host in lost})
        outcome = planning.final_result(self.command, fleet, visits, self.options, plan["change"])
        outcome["errors"] += [f"{host}: {_LOST}" for host in lost]
        outcome["errors"] += ["the command was killed, so no further step started"] if self.liveness.abandoned else []
        return self._account(outcome, plan, visits)

    def cut_short(self, reason: str) -> Result | None:
        """The result if the run ends here, with no host read back. None if it had not begun to change any."""
        if not self._going_ahead.find():
            return None
        return self._account(result.failed(self.command, reason), self._with_edits(self._planned.get())["plan"], {})

    def _account(self, outcome: Result, plan: document.Document, visits: Mapping[str, Visit]) -> Result:
        outcome["plan"], outcome["steps"] = plan, []
        hosts = {host: (self._progress(host).get(), visits.get(host, Visit())) for host in plan["fingerprints"]}
        for host, (progress, _) in hosts.items():
            if progress.failures:  # its notes may quote logs
                reading = self.store.visit(host).get().reading
                for notes in progress.notes.values():
                    notes[:] = [without_withheld(note, reading) for note in notes]
            outcome["steps"] += progress.account(host)
            outcome["errors"] += [f"{host}: {error}" for error in progress.errors()]
        if outcome["errors"]:
            outcome["exit_code"] = result.ERROR
            if self.options.rolling:
                caller = self.caller.find() or aftermath.Caller("tiertune")
                outcome["unfinished"] = aftermath.describe(self.command, plan["change"], hosts, self.options, caller)
        return outcome

    def _to_foresee(self, plan: Plan, diff: bool) -> list[str]:
        """A saved plan has been shown already, and provisioning shows none."""
        if not diff and (self.options.plan or not self.options.rolling):
            return []
        hosts = [host for host, steps in plan.steps.items() if any(one.writes or (diff and one.undo) for one in steps)]
        for host in hosts:
            self._question(host).put(foreseeing.Question(plan.steps[host], diff, plan.secrets.get(host, set())))
        return hosts

    def _with_edits(self, planned: Result) -> Result:
        for host in planned["plan"]["fingerprints"] if "plan" in planned else ():
            found = self._foreseen(host).find() or foreseeing.Foreseen()
            planned["plan"]["notices"] += [{"host": host, "instance": "", "text": text} for text in found.edits]
            if self.options.diff:
                planned["plan"].setdefault("diffs", []).extend({"host": host, **one} for one in found.diffs)
        return planned

    def _question(self, host: str) -> Slot[foreseeing.Question]:
        return Slot(self.store.folder, f"question-{host}")

    def _foreseen(self, host: str) -> Slot[foreseeing.Foreseen]:
        return Slot(self.store.folder, f"foreseen-{host}")

    def _permitted_plan(
        self,
        fleet: Fleet,
        visits: Mapping[str, Visit],
        templates_of: Callable[[str], Templates],
        check_mode: bool,
        sliced: bool,
    ) -> tuple[Plan | None, Result]:
        options = self.options
        saved = document.load(options.plan) if options.plan else None
        if sliced and options.restart:
            raise TiertuneError(
                "a rolling change cannot run as a sliced job: each slice would restart its clones at once"
            )
        plan, outcome = planning.make_plan(self.command, fleet, visits, options, templates_of)
        if plan and saved:
            document.refuse_if_changed(saved, outcome["plan"])
        if plan and options.rolling:
            outcome["plan"]["guards"] = posts.arrange(plan, fleet, {**fleet.beyond_limit, **visits}, options)
        if plan and plan.outages and not options.allow_outage and not check_mode:
            outcome["errors"] += [f"{outage}; give --allow-outage to restart it anyway" for outage in plan.outages]
            outcome["exit_code"], plan = result.ERROR, None
        return plan, outcome

    def _hand_over(self, plan: Plan, fleet: Fleet, visits: Mapping[str, Visit]) -> None:
        self._run.put({**self._run.get(), "change": runs.change_id(plan.change)})
        for host, steps in plan.steps.items():
            progress, reading = self._progress(host).get(), visits[host].reading
            assert reading, "only a host that was read gets steps"
            progress.steps, progress.revision = steps, revision(reading["history"])
            progress.baseline = fleet.baselines[host].name if host in fleet.baselines else None
            progress.last_entry = max((entry["number"] for entry in reading["history"]), default=0)
            progress.drained = [index for index, step in enumerate(steps) if step.service_id in reading["drained"]]
            self._progress(host).put(progress)
        self._going_ahead.put(True)

    def _progress(self, host: str) -> Slot[Progress]:
        return Slot(self.store.folder, f"progress-{host}")

    def _visits(self, fleet: Fleet) -> dict[str, Visit]:
        return {host: self.store.visit(host).find() or Visit(error="it was not visited") for host in fleet.selected}


def _batches(stage: str, options: Options) -> list[int | str]:
    """A canary, then batches; databases and gateways go one at a time, so that a standby is first."""
    if not options.rolling:
        return ["100%"]
    if stage.startswith(("db", "gateway")):
        return [1]
    return [1, options.batch or "25%"]
