"""The parts of a rollout on one host, in the order that roles/_rollout calls them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible.errors import AnsibleError

from ..module_utils.masking import masked_text
from ..plugin_utils.errors import TiertuneError
from ..plugin_utils.rollout.action import RolloutAction
from ..plugin_utils.rollout.progress import Progress
from ..plugin_utils.rollout.steps import RETREAT


class ActionModule(RolloutAction):
    def perform(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        with self.progress() as progress:
            outcome: dict[str, Any] = getattr(self, f"_{arguments['do']}")(progress, arguments)
            return outcome

    def _lock(self, progress: Progress, arguments: Mapping[str, Any]) -> dict[str, Any]:
        try:
            revision = self.operator().begin(reading=False)["revision"]
            progress.locked = True
            if revision != progress.revision:
                raise TiertuneError("another run changed this host after it was read; run again")
        except (TiertuneError, AnsibleError) as error:
            return self._halt(progress, {"reason": str(error)})
        return {}

    def _list(self, progress: Progress, arguments: Mapping[str, Any]) -> dict[str, Any]:
        stage = self.variable("_rollout_stage")
        going = stage == RETREAT or not self.store.get("halted")
        steps = [step for step in progress.steps if step.stage == stage and going]
        return {
            "steps": [
                {
                    "products": list(step.writes),
                    "undo": bool(step.undo),
                    "service": step.service,
                    "balancers": step.balancers,
                }
                for step in steps
            ]
        }

    def _undo(self, progress: Progress, arguments: Mapping[str, Any]) -> dict[str, Any]:
        index = self.start_step(progress)
        if index is None:
            return {}
        step, operator = progress.steps[index], self.operator()
        answer = operator.do("undo", numbers=step.undo, may_interrupt=step.may_interrupt, force=operator.options.force)
        progress.note(index, answer["notes"])
        return {"changed": True}

    def _decide(self, progress: Progress, arguments: Mapping[str, Any]) -> dict[str, Any]:
        index = self.start_step(progress)
        if index is None:
            return {"drain": False, "disturb": False}
        step, operator = progress.steps[index], self.operator()
        progress.needs = operator.pending(step)
        # A service that an earlier step or run took out stays out; draining it again could be refused.
        out = index in progress.drained
        drain = bool(progress.needs and step.member and (step.balancers or step.site_drain))
        if drain:
            operator.do("mark_drained", service=step.service_id, drained=True)
            progress.drained += [] if out else [index]
        return {"drain": drain, "disturb": bool(progress.needs) or out, "readmit": drain or out}

    def _restart(self, progress: Progress, arguments: Mapping[str, Any]) -> dict[str, Any]:
        index, operator = progress.current or 0, self.operator()
        step, options = progress.steps[index], operator.options
        if not progress.needs:
            operator.do("await_health", service=step.service_id, health_timeout=options.health_timeout)
            return {}
        drained = step.site_drain or any(self.store.get(f"drained-{index}-{web}", self.host) for web in step.balancers)
        if step.needs_drain and not (drained or options.allow_outage or step.revive):
            raise TiertuneError(f"no balancer could drain {step}; give --allow-outage to restart it anyway")
        progress.restarted.append(index)
        progress.note(index, operator.restart(step, progress.needs))
        operator.verify(step)
        progress.outcomes[index] = "restarted"
        return {"changed": True, "progress": [f"{self.host}: restarted {step}"]}

    def _drain(self, progress: Progress, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Runs delegated to a balancer."""
        index, options = progress.current or 0, self.store.get("options")
        step = progress.steps[index]
        allow_last = options.allow_outage or step.revive
        known = self._at_balancer("drain", member=step.member, allow_last=allow_last, wait=options.drain_timeout)
        self.store.put(f"drained-{index}-{self._task.delegate_to}", known, self.host)
        return {"changed": known}

    def _readmit(self, progress: Progress, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Runs delegated to a balancer."""
        return {"changed": self._at_balancer("readmit", member=progress.steps[progress.current or 0].member)}

    def _readmitted(self, progress: Progress, arguments: Mapping[str, Any]) -> dict[str, Any]:
        service = progress.steps[progress.current or 0].service_id
        self.operator().do("mark_drained", service=service, drained=False)
        progress.drained = [index for index in progress.drained if progress.steps[index].service_id != service]
        return {}

    def _halt(self, progress: Progress, arguments: Mapping[str, Any]) -> dict[str, Any]:
        first = not progress.failures
        reason = masked_text(str(arguments["reason"]))
        progress.failures.append(reason if first else f"putting the host back failed too: {reason}")
        self.store.put("halted", True)
        if progress.current is not None:
            progress.outcomes[progress.current] = "failed"
        # There is nothing to go back to from a failed rollback, or from a first provisioning.
        if first and self.store.get("command") == "apply" and self.store.get("options").rolling:
            progress.add_retreat()
        return {}

    def _finish(self, progress: Progress, arguments: Mapping[str, Any]) -> dict[str, Any]:
        operator = self.operator()
        request = {**operator.request, "op": "release", "run": operator.run, "then_read": True}
        self.store.put("visit", self.visit(request, operator.options.timeout), self.host)
        return {}

    def _at_balancer(self, function: str, **arguments: Any) -> bool:
        options = self.store.get("fleet").specs[self._task.delegate_to].options
        request = {
            "op": "call",
            "module": "httpd",
            "function": function,
            "arguments": arguments,
            "options": dict(options),
        }
        return bool(self.call(request)["result"])
