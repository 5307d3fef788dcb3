"""`prefix`: a run that leaves part of the job undone, or ends on another page, must fail."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from taskkit.nav.routes import screens_at
from taskkit.proof.case import Case
from taskkit.proof.effects import effects
from taskkit.proof.findings import PASSED, Exhibit, Finding, blamed, skipped
from taskkit.proof.phrases import listed
from taskkit.proof.runs import Run
from taskkit.proof.step_roles import Move, moves_of
from taskkit.state.edits import reverted, scalars

MAX_BLIND_DROPS = 6
_CHECK_EACH_PART = "Add a check for that part of the job, or take the step out of the solution."


async def probe_prefix(case: Case) -> Finding:
    run = case.solved
    if run is None:
        return skipped(case.why_unsolved)
    if (await case.instance.judge(case.instance.baseline)).success:
        return skipped("doing nothing passes already")
    if finding := await _other_page(case, run):
        return finding
    # Whatever a question's solution changes, it does so to see the answer.
    if case.is_derived or await _only_asks(case):
        return PASSED
    moves = moves_of(run)
    return await _stopping_early(case, run, moves) or await _dropping_one(case, run, moves) or PASSED


async def _only_asks(case: Case) -> bool:
    task = case.instance.task
    states_another = task.objective == "hybrid" or getattr(task, "criteria", None)
    return case.instance.asks and not states_another and await case.passes(case.instance.baseline)


async def _stopping_early(case: Case, run: Run, moves: list[Move]) -> Finding | None:
    last_deed = max((move.index for move in moves if move.is_deed), default=-1)
    for length in range(last_deed + 1):
        is_news = length == 0 or moves[length - 1].deeds or not moves[length - 1].stays
        if is_news and await case.passes_wrongly(run.moments[length]):
            short = await case.take(run.steps[:length])
            if short and short.passed:
                undone = listed(str(move.step) for move in moves[length:] if move.is_deed)
                reason = f"the judge accepts a run that stops before step {length + 1}, without {undone}"
                return blamed(short, reason, _CHECK_EACH_PART)
    return None


async def _dropping_one(case: Case, run: Run, moves: list[Move]) -> Finding | None:
    deeds = [move for move in moves if move.is_deed]
    suspects = [move for move in deeds[:-1] if await _seems_unjudged(case, run, move)]
    if case.is_thorough and deeds:
        suspects += _form_choices(moves[: deeds[-1].index])[:MAX_BLIND_DROPS]
    for move in suspects:
        rest = await case.take_wrong([step for index, step in enumerate(run.steps) if index != move.index])
        if rest and effects(rest.episode, rest.end) != effects(run.episode, run.end):
            reason = f"the judge accepts a run that leaves out step {move.index + 1}, {move.step}"
            return blamed(rest, reason, _CHECK_EACH_PART)
    return None


async def _seems_unjudged(case: Case, run: Run, move: Move) -> bool:
    return await case.passes_wrongly(replace(run.end, state=reverted(run.end.state, move.deeds)))


def _form_choices(moves: list[Move]) -> list[Move]:
    """Steps that only fill a draft. No state tells what leaving one out does: it takes a replay."""
    return [move for move in moves if move.stays and not (move.deeds or move.only_walks or move.typed)]


async def _other_page(case: Case, run: Run) -> Finding | None:
    """If the page is what is judged, one on the way to it, or one with a like address, must not do."""
    goal, start = run.end.route, case.instance.baseline.route
    if run.entries or not goal or goal == start or await case.passes(replace(run.end, route=start)):
        return None
    assert run.judgement is not None
    declared = {value for check in run.judgement.checks for _, value in scalars(check.get("expected"))}
    reason = "the judge accepts the page {}, where the solution ends on " + goal["path"].replace("{", "{{")
    own_page = goal["path"] if goal["path"] in declared else goal["path"].partition("?")[0]
    for length, moment in enumerate(run.moments):
        path = moment.route.get("path", "")
        is_a_goal_too = path in declared and (own_page in declared or not own_page.startswith(path))
        if _differs(path, goal["path"]) and not is_a_goal_too and await case.passes(moment):
            return Finding("failed", reason.format(path), exhibit=Exhibit(moment, run.steps[:length]))
    for path in _like_addresses(case, goal):
        elsewhere = replace(run.end, route={**goal, "path": path})
        if path not in declared and await case.passes(elsewhere):
            exhibit = Exhibit(elsewhere, run.steps, edits=[f"be on {path}"])
            return Finding("failed", reason.format(path), exhibit=exhibit)
    return None


def _differs(route: str, other: str) -> bool:
    """A query only opens a dialog or a tab of the same page."""
    return route.partition("?")[0] != other.partition("?")[0]


def _like_addresses(case: Case, goal: dict[str, str]) -> Iterator[str]:
    """The app's other pages whose address holds the goal's, then an item whose id begins like the goal's."""
    graph, path = case.instance.session.graph(goal["app"]), goal["path"].partition("?")[0]
    if graph is None:
        return
    for node in screens_at(graph, goal["path"])[:1]:
        for other in dict.fromkeys(each.route_path for each in graph.nodes):
            if other != node.route_path and other.startswith(node.route_path):
                yield path + other.removeprefix(node.route_path)
            elif other != node.route_path and node.route_path in other:
                yield other
        if node.route_path.rpartition("/")[2].startswith(":"):
            parent, _, own = path.rpartition("/")
            held = {str(value) for _, value in scalars(case.instance.baseline.state["apps"].get(goal["app"]))}
            yield from (f"{parent}/{text}" for text in sorted(held) if text != own and text.startswith(own))
