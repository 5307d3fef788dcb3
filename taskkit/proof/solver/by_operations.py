"""Meeting a task's checks with the operations of its apps: each proposal is replayed first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from taskkit.appmodel.calls import WHOLE, Call
from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.findings import Exhibit, Finding
from taskkit.proof.solver.goal_aim import Deed
from taskkit.proof.solver.planner import Proposal
from taskkit.proof.solver.script import Meeting
from taskkit.proof.solver.terms import terms_of
from taskkit.proof.true_answer import true_answer

MAX_ROUNDS = 8
_REPLAYS_A_ROUND = 6


@dataclass
class Planned:
    steps: list[Step] = field(default_factory=list)
    meetings: list[Meeting] = field(default_factory=list)
    stand_in: Finding | None = None
    """The judge was met by something that plainly is not the task."""


async def plan_deeds(bench: Bench, deed: Deed, after: Sequence[Step] = ()) -> Planned:
    """As far as operations get. If they leave checks unmet they delete nothing, which taps may still need."""
    instance, planned, tentative = bench.instance, Planned(), Planned([*after])
    planner, undeleted = deed.planner, None
    state = (await bench.see(after)).snapshot(instance.baseline).state if after else instance.baseline.state
    for _ in range(MAX_ROUNDS if planner.models else 0):
        unmet = planner.unmet(state) or {}
        # Each app may prepare once for a check that wants several things.
        prepared = {each.operation.partition(".")[0] for each in tentative.meetings[len(planned.meetings) :]}
        offered = [each for each in planner.proposals(state) if each.meets or each.model.app not in prepared]
        for proposal in offered[:_REPLAYS_A_ROUND]:
            searches, view = False, await bench.see(steps := [*tentative.steps, *proposal.steps()])
            if view.failed and proposal.calls[0].operation.search_steps:
                searches, view = (
                    True,
                    await bench.see(steps := [*tentative.steps, *proposal.steps(searches=True)]),
                )
            end = view.snapshot(instance.baseline)
            left = None if view.failed else planner.unmet(end.state)
            if left is None or left == unmet or left.keys() & planner.held(state):
                continue
            met = unmet.keys() - left.keys()
            if (
                not met and proposal.name in {each.operation for each in tentative.meetings}
            ) or not await deed.is_harmless(view):
                continue
            if name := _only_its_name(proposal, instance.instruction):
                if await deed.passes(view):
                    reason = f"the judge takes another record called {name!r} for the one that is meant"
                    exhibit = Exhibit(end, steps, await true_answer(instance, end))
                    planned.stand_in = Finding(
                        "failed", f"{reason}\nFind the record by its id.", exhibit=exhibit
                    )
                continue
            if proposal.rewrites_a_record and "#edit" not in terms_of(instance.instruction):
                continue
            check = min(met or (field for field in unmet if left[field] != unmet[field]), default=min(unmet))
            meeting = Meeting.of(proposal, check, instance.params, instance.instruction, searches)
            undeleted = undeleted or (replace(planned) if proposal.deletes else None)
            tentative, state = Planned(steps, [*tentative.meetings, meeting]), end.state
            if met:  # only now is it clear that what came before was of use
                planned.steps, planned.meetings = tentative.steps, tentative.meetings
            break
        else:
            break
    return replace(undeleted, stand_in=planned.stand_in) if undeleted and planner.unmet(state) else planned


def _only_its_name(proposal: Proposal, instruction: str) -> str | None:
    """Of a record that the task is to restore or to mark, if the call gives another one that name."""
    call: Call = proposal.calls[0]
    effect, terms = call.operation.effects[0], terms_of(instruction)
    if terms & {"#create", "#edit"} or terms.isdisjoint({"#restore", "#mark"}):
        return None
    lists = (
        each for each in call.world.collections.values() if effect.path.startswith(each.path) and each.title
    )
    names = {record.get(str(each.title)) for each in lists for record in call.world.records(each)}
    return next((text for text in call.texts if text in names and text != WHOLE), None)
