"""Running a draft on every item and value, to learn which it works for and what else it changes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from taskkit.appmodel.allow_list import allow_list
from taskkit.author.plan import Choice, Item, Plan
from taskkit.base.templates import placeholders_in
from taskkit.crawl.shown import labels_showing
from taskkit.proof.episode import BrokenTask, Episode, open_episode
from taskkit.proof.runs import steps_of
from taskkit.workspace.adapters import Snapshot
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

MAX_FULL_CASES = 24


@dataclass
class _Case:
    item: Item | None
    choice: Choice | None
    works: bool = False
    warnings: list[dict[str, Any]] = field(default_factory=list)
    agent_actions: int = 0


async def fit(session: Session, plan: Plan, draft: TaskRef, app: str) -> Plan:
    """The plan narrowed to what works, with the workspace's own evaluator's warnings as its allow-list.

    If nothing works the plan stays as it is, and its proof will say why.
    """
    cases = list(_cases(plan))
    for case in cases:
        params = plan.items.params_for(case.item) if plan.items and case.item else {}
        params |= {plan.parameter: case.choice.stored} if case.choice else {}
        try:
            async with open_episode(session, draft, 0, params) as episode:
                await _run(episode, plan, case)
        except BrokenTask:
            continue
    narrowed, kept = _narrowed(plan, cases)
    if not kept:
        return plan
    if narrowed.items:
        kept = _alike_in_side_effects(kept, narrowed, app)
        members = tuple(item for item in narrowed.items.members if any(case.item == item for case in kept))
        narrowed = replace(narrowed, items=replace(narrowed.items, members=members))
    return replace(
        narrowed,
        expected_changes=tuple(_allowed(kept, plan, app)),
        agent_actions=max(case.agent_actions for case in kept),
    )


def _allowed(cases: Sequence[_Case], plan: Plan, app: str) -> list[str]:
    id_parameter = plan.items.id_parameter if plan.items else ""
    return allow_list(
        [(case.warnings, {str(case.item.id): id_parameter} if case.item else {}) for case in cases], app
    )


def _alike_in_side_effects(cases: list[_Case], plan: Plan, app: str) -> list[_Case]:
    """The largest group of items that change the same things beyond themselves.

    One allow-list for all groups would excuse, for each item, what only the others need.
    """
    groups: dict[tuple[str, ...], list[_Case]] = {}
    for item in dict.fromkeys(case.item for case in cases):
        own = [case for case in cases if case.item == item]
        beyond = tuple(path for path in _allowed(own, plan, app) if not any(placeholders_in(path)))
        groups.setdefault(beyond, []).extend(own)
    return groups[max(groups, key=lambda beyond: (len({case.item for case in groups[beyond]}), -len(beyond)))]


def _cases(plan: Plan) -> Iterator[_Case]:
    """Every pair of item and value; if those are many, every item and every value at least once."""
    items: Sequence[Item | None] = plan.items.members if plan.items else [None]
    choices: Sequence[Choice | None] = plan.choices if plan.varies else [None]
    for (row, item), (column, choice) in product(enumerate(items), enumerate(choices)):
        if len(items) * len(choices) <= MAX_FULL_CASES or row == 0 or column == row % len(choices):
            yield _Case(item, choice)


async def _run(episode: Episode, plan: Plan, case: _Case) -> None:
    begins_solved = (await episode.judge()).success
    replay = await episode.phone.replay(steps_of(episode.task.optimal_paths[0], episode.task.params))
    if begins_solved or not replay.ok:
        return
    final = await Snapshot.of(episode.phone)
    judgement = await episode.judge(final)
    case.warnings, case.agent_actions = judgement.warnings, replay.agent_actions
    if plan.effect != "read":
        case.works = judgement.success
        return
    answer = (episode.stated_answers(final) or [None])[0]
    is_shown = plan.subject in labels_showing(await episode.phone.rows(), answer)
    is_given_away = isinstance(answer, str) and case.item is not None and answer in case.item.name
    case.works = is_shown and not is_given_away


def _narrowed(plan: Plan, cases: list[_Case]) -> tuple[Plan, list[_Case]]:
    """The plan without values that work for no item, and the cases of the items that work on the rest."""
    if plan.varies:
        choices = tuple(c for c in plan.choices if any(case.works for case in cases if case.choice == c))
        if len(choices) < (1 if plan.effect == "switch" else 2):
            return plan, []
        plan, cases = replace(plan, choices=choices), [case for case in cases if case.choice in choices]
    failing = [case.item for case in cases if not case.works]
    return plan, [case for case in cases if case.item not in failing]
