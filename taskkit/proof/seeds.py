"""Choosing seeds. Many are rehearsed on a snapshot, so that the few to replay are the telling ones."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field

from taskkit.proof.episode import open_episode
from taskkit.proof.hints import copied_hint
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.plan import ProofPlan
from taskkit.proof.rehearsal import NeedsPage, rehearse
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

SMALL_DOMAIN = 16
MAX_SCOUTED = 300
_SCOUTED_IF_IT_VARIES = 64
_SCOUTED_IN_BROWSER = 6
# With k values seen, one more of equal chance stays hidden for 6k draws less than once in a hundred.
_PATIENCE = 6

Value = tuple[str, str]


@dataclass
class Draws:
    """What a task draws on the seeds from 0 on."""

    distinct: list[Instance] = field(default_factory=list)
    broken: int | None = None
    """The first seed on which set-up raised."""
    on_snapshot: bool = True

    def domains(self) -> dict[str, set[str]]:
        seen: defaultdict[str, set[str]] = defaultdict(set)
        for instance in self.distinct:
            for name, value in _values(instance):
                seen[name].add(value)
        return seen


@dataclass(frozen=True)
class SeedChoice:
    seeds: tuple[int, ...]
    draws: Draws


async def choose_seeds(session: Session, task: TaskRef, plan: ProofPlan) -> SeedChoice:
    """The plan's seeds, then those that look wrong, then enough to draw every value of each small domain."""
    draws = await _scout(session, task, plan)
    seeds = list(plan.seeds)
    if plan.widen:
        seeds += [seed async for seed in _suspects(draws, plan)]
        seeds += _covering(draws, set(seeds))
        seeds += [] if draws.broken is None else [draws.broken]
    return SeedChoice(tuple(dict.fromkeys(seeds)), draws)


async def _scout(session: Session, task: TaskRef, plan: ProofPlan) -> Draws:
    draws = Draws()
    drawn: defaultdict[str, set[str]] = defaultdict(set)
    wanted, undrawn = _PATIENCE * 2, False
    for seed in range(MAX_SCOUTED):
        try:
            instance = await rehearse(session, task, seed)
        except NeedsPage:
            return await _scout_in_browser(session, task) if plan.browser else Draws(on_snapshot=False)
        except BrokenTask:
            draws.broken = seed if draws.broken is None else draws.broken
        else:
            if not any(map(instance.is_same, draws.distinct)):
                draws.distinct.append(instance)
                unseen = {name: value for name, value in _values(instance) if value not in drawn[name]}
                for name, value in unseen.items():
                    drawn[name].add(value)
                news = [len(drawn[name]) for name in unseen if len(drawn[name]) <= SMALL_DOMAIN]
                wanted = max(
                    wanted,
                    seed + _PATIENCE * (max(news) + 1) if news else 0,
                    _SCOUTED_IF_IT_VARIES if len(draws.distinct) > 1 else 0,
                )
                undrawn = _has_undrawn_values(draws.distinct[0], drawn)
        if seed + 1 >= wanted and not undrawn:
            break
    return draws


def _has_undrawn_values(instance: Instance, drawn: dict[str, set[str]]) -> bool:
    """Whether a short list of `values` has one that was not drawn yet, however unlikely it is."""
    for name, spec in instance.task.parameters.items():
        values = spec.get("values") if spec.get("type") == "enum" and "sampler" not in spec else None
        listed = set(map(repr, values.values() if isinstance(values, dict) else values or ()))
        if len(drawn.get(name, ())) < len(listed) <= SMALL_DOMAIN:
            return True
    return False


async def _scout_in_browser(session: Session, task: TaskRef) -> Draws:
    draws = Draws(on_snapshot=False)
    for seed in range(_SCOUTED_IN_BROWSER if session.task_class(task).parameters else 1):
        async with open_episode(session, task, seed) as episode:
            if not any(map(episode.is_same, draws.distinct)):
                draws.distinct.append(episode)
    return draws


async def _suspects(draws: Draws, plan: ProofPlan) -> AsyncIterator[int]:
    """The first seed on which doing nothing passes, copying a hint does, or the judge breaks."""
    open_questions = {"idle", "hint-answer"} & {*plan.probes}
    for instance in draws.distinct:
        try:
            if "idle" in open_questions and (await instance.judge(instance.baseline)).success:
                open_questions.remove("idle")
                yield instance.seed
            if "hint-answer" in open_questions and await copied_hint(instance, instance.baseline):
                open_questions.remove("hint-answer")
                yield instance.seed
        except BrokenTask:
            yield instance.seed
            return


def _covering(draws: Draws, chosen: set[int]) -> Iterator[int]:
    small = {name for name, values in draws.domains().items() if len(values) <= SMALL_DOMAIN}
    values = {each.seed: {value for value in _values(each) if value[0] in small} for each in draws.distinct}
    untried = set().union(*values.values()).difference(*(values.get(seed, ()) for seed in chosen))
    while untried:
        best = max(values, key=lambda seed: len(values[seed] & untried))
        untried -= values[best]
        yield best


def _values(instance: Instance) -> set[Value]:
    return {(name, json.dumps(value, sort_keys=True)) for name, value in instance.params.items()}
