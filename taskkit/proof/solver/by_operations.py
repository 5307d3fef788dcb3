"""Meeting a task's checks with the operations of its apps: each proposal is replayed first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from taskkit.appmodel.calls import WHOLE, Call
from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.findings import Exhibit, Finding
from taskkit.proof.phrases import warnings_in_words
from taskkit.proof.solver.forecast import State
from taskkit.proof.solver.goal_aim import Deed
from taskkit.proof.solver.progress import Check
from taskkit.proof.solver.proposals import Proposal
from taskkit.proof.solver.script import Meeting
from taskkit.proof.solver.terms import terms_of
from taskkit.proof.true_answer import true_answer
from taskkit.proof.variations.looks import are_left_by_looking
from taskkit.proof.views import View
from taskkit.state.allow import unexcused

MAX_ROUNDS = 8
_REPLAYS_A_ROUND = 6


@dataclass
class Planned:
    steps: list[Step] = field(default_factory=list)
    meetings: list[Meeting] = field(default_factory=list)
    stand_in: Finding | None = None
    """The judge was met by something that plainly is not the task."""
    punished: Finding | None = None
    """The goal was met, and the judge refuses the run for the traces that looking left."""


@dataclass(frozen=True)
class _Replayed:
    proposal: Proposal
    steps: list[Step]
    searches: bool
    view: View
    state: State
    check: str
    """The one that it meets, or else changes."""
    meets: bool


async def plan_deeds(bench: Bench, deed: Deed, after: Sequence[Step] = ()) -> Planned:
    """As far as operations get. If they leave checks unmet they delete nothing, which taps may still need."""
    instance, planned, tentative = bench.instance, Planned(), Planned([*after])
    planner, undeleted, asks_to_edit = deed.planner, None, "#edit" in terms_of(instance.instruction)
    state = (await bench.see(after)).snapshot(instance.baseline).state if after else instance.baseline.state
    for _ in range(MAX_ROUNDS if planner.models else 0):
        # Each app may prepare once for a check that wants several things.
        prepared = {each.operation.partition(".")[0] for each in tentative.meetings[len(planned.meetings) :]}
        offered = [each for each in planner.proposals(state) if each.meets or each.model.app not in prepared]
        used, best = {each.operation for each in tentative.meetings}, None
        unmet, held = planner.unmet(state) or {}, planner.held(state)
        for proposal in offered[:_REPLAYS_A_ROUND]:
            if best and proposal.name != best.proposal.name:  # other arguments may do more than prepare
                break
            own = await _replayed(bench, deed, tentative.steps, proposal, unmet, held)
            if own and not await deed.is_harmless(own.view):
                planned.punished = planned.punished or await _punished(deed, own)
                continue
            if own is None or (proposal.name in used and not own.meets):
                continue
            if name := _only_its_name(proposal, instance.instruction):
                planned.stand_in = await _stand_in(deed, own, name) or planned.stand_in
            elif not proposal.rewrites_a_record or (asks_to_edit and not proposal.is_arbitrary):
                best = own if own.meets else best or own
                if own.meets:
                    break
        if best is None:
            break
        meeting = Meeting.of(best.proposal, best.check, instance.params, instance.instruction, best.searches)
        undeleted = undeleted or (replace(planned) if best.proposal.deletes else None)
        tentative, state = Planned(best.steps, [*tentative.meetings, meeting]), best.state
        if best.meets:  # only now is it clear that what came before was of use
            planned.steps, planned.meetings = tentative.steps, tentative.meetings
    return replace(undeleted, stand_in=planned.stand_in) if undeleted and planner.unmet(state) else planned


async def _replayed(
    bench: Bench,
    deed: Deed,
    before: Sequence[Step],
    proposal: Proposal,
    unmet: dict[str, Check],
    held: set[str],
) -> _Replayed | None:
    """None if it does nothing for the checks, or loses one."""
    searches, view = False, await bench.see(steps := [*before, *proposal.steps()])
    if view.failed and proposal.calls[0].operation.search_steps:
        searches, view = True, await bench.see(steps := [*before, *proposal.steps(searches=True)])
    end = view.snapshot(bench.instance.baseline).state
    left = None if view.failed else deed.planner.unmet(end)
    if left is None or left == unmet or left.keys() & held:
        return None
    met = unmet.keys() - left.keys()
    check = min(met or [each for each in unmet if left[each] != unmet[each]] or unmet)
    return _Replayed(proposal, steps, searches, view, end, check, bool(met))


async def _punished(deed: Deed, own: _Replayed) -> Finding | None:
    instance, judgement = deed.instance, await deed.judge(own.view)
    end = own.view.snapshot(instance.baseline)
    if not (judgement and judgement.success) or own.proposal.is_arbitrary or own.proposal.rewrites_a_record:
        return None
    if not are_left_by_looking(instance, unexcused(instance.changes(end), instance.allowed_changes(end))):
        return None
    reason = (
        f"the judge refuses a run that meets the goal with {own.proposal.name}, "
        f"for what looking leaves behind: {warnings_in_words(judgement.warnings)}"
    )
    exhibit = Exhibit(end, own.steps, await true_answer(instance, end))
    return Finding("failed", f"{reason}\nAllow that in expected_changes.", exhibit=exhibit)


async def _stand_in(deed: Deed, own: _Replayed, name: str) -> Finding | None:
    if not await deed.passes(own.view):
        return None
    end = own.view.snapshot(deed.instance.baseline)
    reason = f"the judge takes another record called {name!r} for the one that is meant"
    exhibit = Exhibit(end, own.steps, await true_answer(deed.instance, end))
    return Finding("failed", f"{reason}\nFind the record by its id.", exhibit=exhibit)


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
