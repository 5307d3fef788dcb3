"""A final state that meets the goal, made without replaying anything."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.proof.findings import Exhibit
from taskkit.proof.instance import Instance
from taskkit.proof.phrases import shown
from taskkit.proof.true_answer import is_answer_check, true_answer
from taskkit.sdk.roots import of_criterion
from taskkit.state.edits import GONE, Address, locate, path_of, rewritten, value_at
from taskkit.state.paths import parse
from taskkit.workspace.adapters import Snapshot


async def construct_goal(instance: Instance) -> Exhibit:
    """Each failing check that names a path gets its `expected` there. The judge may still refuse that."""
    end, edits = instance.baseline, []
    for check in (await instance.judge(end)).failed_checks:
        name, wanted = str(check.get("field", "")), check.get("expected")
        if name == "route" and wanted and instance.task.apps:
            route = wanted[0] if isinstance(wanted, list) else wanted
            end = replace(end, route={"app": instance.task.apps[0], "path": route})
            edits.append(f"be on {route}")
        elif not is_answer_check(check) and (address := _judged_place(instance, end, check)):
            edits.append(f"set {path_of(end.state, address)} to {shown(wanted)}")
            end = replace(end, state=rewritten(end.state, address, GONE if wanted is None else wanted))
    return Exhibit(end, answer=await true_answer(instance, end), edits=edits)


def _judged_place(instance: Instance, end: Snapshot, check: dict[str, Any]) -> Address | None:
    try:
        address = locate(end.state, parse(of_criterion(str(check.get("field", "")), instance.task.apps)))
    except TaskkitError:  # the field is a label
        return None
    if not address or (held := value_at(end.state, address)) != check.get("actual"):
        return None
    criteria = getattr(instance.task, "criteria", None) or {}
    if held is None and not criteria:
        return None
    # In place of a predicate, a check holds some words about it.
    is_predicate = any(map(callable, criteria.values())) and not isinstance(held, type(check.get("expected")))
    return None if is_predicate else address
