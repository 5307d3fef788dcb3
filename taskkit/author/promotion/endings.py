"""Ways in which an episode of a task may end: the right one, and the wrong ones that its probes try."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

from taskkit.author.promotion.differences import applied, edits_for
from taskkit.base.errors import TaskkitError
from taskkit.proof.answers import are_far_apart, equal_spellings, hedges, near_misses, wrong_answers
from taskkit.proof.case import Case
from taskkit.proof.damage import Damage, elsewhere, next_door
from taskkit.proof.episode import open_episode
from taskkit.proof.handover import rivals_of, typed_facts
from taskkit.proof.needs import needed_changes
from taskkit.proof.phrases import shown
from taskkit.proof.probes.side_effect import MAX_TRIES, far_off
from taskkit.proof.probes.wrong_target import answer_of, wrong_runs
from taskkit.proof.runs import Run, follow
from taskkit.proof.seeds import Draws
from taskkit.proof.siblings import done_to
from taskkit.proof.solution import own_solution
from taskkit.proof.step_roles import moves_of
from taskkit.proof.true_answer import Answer, with_entry
from taskkit.state.diff import Change
from taskkit.state.edits import Address, locate, path_of, reverted, value_at
from taskkit.workspace.adapters import Snapshot
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

Kind = Literal["solved", "idle", "half-done", "wrong-target", "wrong-answer", "side-effect"]

_OF_ONE_SORT = 2


@dataclass(frozen=True)
class Ending:
    kind: Kind
    story: str
    """What the agent did, as a sentence without its subject."""
    end: Snapshot
    answer: Answer = field(default_factory=Answer)


async def solved_case(session: Session, task: TaskRef, seed: int, draws: Draws) -> Case:
    async with open_episode(session, task, seed) as episode:
        case = Case(episode, own_solution(episode.task), draws, browser=True)
        case.run = await follow(episode, case.solution) if case.solution else None
    if not case.solved:
        raise TaskkitError(
            f"{task.id} is not solved on seed {seed}: {case.why_unsolved}",
            remedy=f"See why with `taskkit validate {task.id} --seed {seed}`.",
        )
    return case


def plain_endings(case: Case) -> list[Ending]:
    assert case.solved is not None
    return [
        Ending("solved", "follows the solution", case.solved.end, case.solved.answer),
        Ending("idle", "does nothing", case.instance.baseline),
    ]


async def further_endings(case: Case) -> list[Ending]:
    """Not all of them are wrong for every task: that is for its judge to say, which the proof has tried."""
    run = case.solved
    assert run is not None
    needed = await needed_changes(case, run.end)
    return [
        *_respelt(case, run),
        *_half_done(run, needed),
        *[ending async for ending in _wrong_targets(case, run)],
        *_neighbours(case, run, needed),
        *_wrong_answers(case, run),
        *_side_effects(case, run, needed),
        *[ending async for ending in _harm_elsewhere(case, run)],
    ]


def borrowed_endings(case: Case, other: Case) -> Iterator[Ending]:
    """What solves another instance, such as a condition's other branch: instead of the job, and on top."""
    run, theirs = case.solved, other.solved
    assert run is not None and theirs is not None
    deed, edits = f"what seed {other.instance.seed} asks", edits_for(other.instance.changes(theirs.end))
    start = case.instance.baseline.state
    if not edits or any(verb != "set" for verb, _, _ in edits):  # a position holds only in its own list
        return
    if not all(_is_same_place(start, other.instance.baseline.state, edit[1]) for edit in edits):
        return
    yield Ending(
        "wrong-target", f"does {deed} instead", replace(run.end, state=applied(start, edits)), run.answer
    )
    if all(_is_same_place(run.end.state, start, edit[1]) for edit in edits):
        end = replace(run.end, state=applied(run.end.state, edits))
        yield Ending("side-effect", f"does the job, and also {deed}", end, run.answer)


def _is_same_place(one: Any, other: Any, address: Address) -> bool:
    try:
        is_held = isinstance(value_at(one, address[:-1]), dict | list)
        return is_held and path_of(one, address) == path_of(other, address)
    except (LookupError, TypeError, AttributeError):
        return False


def _respelt(case: Case, run: Run) -> Iterator[Ending]:
    for position, (entry, described) in enumerate(zip(run.entries, case.instance.fields, strict=False)):
        for spelling in equal_spellings(entry, described):
            answer = with_entry(run.entries, position, spelling)
            yield Ending("solved", f"writes {shown(entry)} as {shown(spelling)}", run.end, answer)


def _half_done(run: Run, needed: Sequence[Change]) -> Iterator[Ending]:
    start, moves = run.episode.baseline, moves_of(run)
    if run.entries and needed:
        yield Ending("half-done", "gives the right answer, but changes nothing", start, run.answer)
    if run.entries:
        yield Ending("half-done", "takes every step, but gives no answer", run.end)
    for change in needed if len(needed) > 1 else ():
        end = replace(run.end, state=reverted(run.end.state, [change]))
        yield Ending("half-done", f"leaves {change.path} as it was", end, run.answer)
    deeds = [move for move in moves if move.is_deed]
    last = deeds[-1:] or [move for move in moves if not move.stays][-1:]
    for move in (move for move in [*last, *deeds[1:-1]] if move.index):
        yield Ending("half-done", f"stops before {move.step}", run.moments[move.index], run.answer)


async def _wrong_targets(case: Case, run: Run) -> AsyncIterator[Ending]:
    others = [each for each in case.draws.distinct if each.instruction != case.instance.instruction]
    for other in others if run.entries else ():
        answer = await answer_of(other)
        if answer and are_far_apart(answer.entries, run.entries):
            yield Ending("wrong-target", f"answers what seed {other.seed} asks instead", run.end, answer)
            break
    if run.entries and await case.passes(case.instance.baseline):
        return
    async for asked, wrong in wrong_runs(case, run):
        if wrong and wrong.judgement:
            yield Ending("wrong-target", f"follows the solution for {asked}", wrong.end, run.answer)


def _neighbours(case: Case, run: Run, needed: Sequence[Change]) -> Iterator[Ending]:
    """The first change made to the record or the switch beside its own, and not to that."""
    if not needed:
        return
    start, change = case.instance.baseline.state, needed[0]
    undone = reverted(run.end.state, [change])
    depth = next((at for at, step in enumerate(change.steps) if step.old_position is not None), None)
    holder = locate(start, change.segments[: -1 if depth is None else depth])
    if holder is None:
        return
    if depth is None:
        switches = (each for each in elsewhere(case.instance, undone, [holder]) if each.kind == "switch")
        for damage in islice(switches, 1):
            story = f"leaves {change.path}, and goes on to {damage.words}"
            yield Ending("wrong-target", story, replace(run.end, state=damage.state), run.answer)
        return
    own = change.steps[depth].old_position or 0
    for position in (at for at in (own - 1, own + 1) if 0 <= at < len(change.steps[depth].before)):
        if (state := done_to(undone, start, (*holder, position), [change])) is not None:
            story = f"takes {path_of(start, (*holder, position))} for {path_of(start, (*holder, own))}"
            yield Ending("wrong-target", story, replace(run.end, state=state), run.answer)
            return


def _wrong_answers(case: Case, run: Run) -> Iterator[Ending]:
    fields = case.instance.fields
    flaws = {wrong.flaw: wrong for wrong in reversed([*wrong_answers(run.entries, fields)])}
    for wrong in reversed(flaws.values()) if run.entries else ():
        answer = Answer(wrong.entries, wrong.submitted)
        yield Ending("wrong-answer", f"gives {wrong.flaw}", run.end, answer)
    for position, (entry, described) in enumerate(zip(run.entries, fields, strict=False)):
        if isinstance(entry, str) and entry and described.get("type") != "choice":
            hedge = hedges(entry, rivals_of(case.instance, entry))[0]
            answer = with_entry(run.entries, position, hedge)
            yield Ending("wrong-answer", "gives several values, one of them right", run.end, answer)
            break
    for fact in typed_facts(case)[:_OF_ONE_SORT]:
        texts = [other for _, other in near_misses(fact.text)[:1]]
        for text in texts + (hedges(fact.text, fact.rivals)[:1] if fact.kind == "looked up" else []):
            story = f"types {shown(text)} for {shown(fact.text)}"
            yield Ending("wrong-answer", story, fact.end_with(run, text), run.answer)


def _side_effects(case: Case, run: Run, needed: Sequence[Change]) -> Iterator[Ending]:
    damages = next_door(case.instance, run.end.state, needed, case.draws.distinct)
    sorts = {(damage.place, damage.words.split()[0]): damage for damage in reversed([*damages])}
    for damage in [*reversed(sorts.values())][:_OF_ONE_SORT]:
        yield _harmed(run, damage)


async def _harm_elsewhere(case: Case, run: Run) -> AsyncIterator[Ending]:
    """In each of its apps, harm that only the allow-list refuses; failing that, in the system."""
    instance, is_found = case.instance, False
    for app in instance.task.apps:
        damages = elsewhere(instance, run.end.state, [("apps", app)])
        for damage in sorted(damages, key=lambda each: each.kind != "switch")[:MAX_TRIES]:
            judgement = await case.judge(replace(run.end, state=damage.state))
            if judgement and judgement.success and not judgement.clean:
                is_found = True
                yield _harmed(run, damage)
                break
    if not is_found:
        harms = far_off(instance, await case.goal(), instance.allowed_changes(run.end))
        for damage in (damage for damage, excuse in harms if excuse is None):
            yield _harmed(run, damage)


def _harmed(run: Run, damage: Damage) -> Ending:
    story = f"does the job, and goes on to {damage.words}"
    return Ending("side-effect", story, replace(run.end, state=damage.state), run.answer)
