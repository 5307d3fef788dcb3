"""Choosing seeds. Many are rehearsed on a snapshot, so that the few to replay are the telling ones."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from taskkit.proof.episode import open_episode
from taskkit.proof.hints import copied_hint
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.plan import ProofPlan
from taskkit.proof.rehearsal import NeedsPage, rehearse
from taskkit.proof.sentences import non_answers
from taskkit.proof.true_answer import Answer, judge_with
from taskkit.sdk.parameters import stored_values
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

SMALL_DOMAIN = 16
"""Each value of a parameter with no more than these is put through every probe."""
MAX_VALUES = 300
"""Each value of a parameter with no more than these is screened."""
_SCOUTED_IF_IT_VARIES = 64
_SCOUTED_IN_BROWSER = 6
# With k values seen, one more of equal chance stays hidden for 6k draws less than once in a hundred.
_PATIENCE = 6
_OF_ONE_INSTANCE = {"solution", "idle", "budget"}

Value = tuple[str, str]


@dataclass
class Draws:
    """What a task draws on the seeds from 0 on."""

    distinct: list[Instance] = field(default_factory=list)
    broken: int | None = None
    """The first seed on which set-up raised."""
    on_snapshot: bool = True
    unbounded: set[str] = field(default_factory=set)
    """The parameters with too many values to draw them all."""

    def domains(self) -> dict[str, set[str]]:
        seen: defaultdict[str, set[str]] = defaultdict(set)
        for instance in self.distinct:
            for name, value in _values(instance):
                seen[name].add(value)
        return seen

    def with_other_values(self, tried: Collection[int]) -> set[int]:
        """Seeds that draw each value of the bounded parameters which the seeds `tried` do not."""
        return set(_covering(self, set(tried), self.domains().keys() - self.unbounded))


@dataclass(frozen=True)
class SeedChoice:
    seeds: tuple[int, ...]
    draws: Draws
    covering: frozenset[int]
    """Those of the seeds that are there only to draw another value."""


async def choose_seeds(session: Session, task: TaskRef, plan: ProofPlan) -> SeedChoice:
    """The plan's seeds, then those that look wrong, then enough to draw every value of each small domain."""
    needs_others = plan.widen or len(plan.seeds) > 1 or not {*plan.probes} <= _OF_ONE_INSTANCE
    draws = await _scout(session, task, plan) if needs_others else Draws()
    seeds, covering = list(plan.seeds), list[int]()
    if plan.widen:
        small = {name for name, values in draws.domains().items() if len(values) <= SMALL_DOMAIN}
        seeds += [seed async for seed in _suspects(draws, plan)]
        seeds += (covering := list(_covering(draws, set(seeds), small)))
        seeds += [] if draws.broken is None else [draws.broken]
    return SeedChoice(tuple(dict.fromkeys(seeds)), draws, frozenset(covering))


async def _scout(session: Session, task: TaskRef, plan: ProofPlan) -> Draws:
    try:
        return await _Scout(session, task, on_snapshot=True, is_thorough=plan.widen).draws()
    except NeedsPage:
        if plan.browser:
            return await _Scout(session, task, on_snapshot=False, is_thorough=plan.widen).draws()
        return Draws(on_snapshot=False)


class _Scout:
    """Draws seed after seed, until no parameter is likely to have a value that was not seen."""

    def __init__(self, session: Session, task: TaskRef, *, on_snapshot: bool, is_thorough: bool) -> None:
        self._session, self._task = session, task
        self._most = MAX_VALUES if is_thorough else SMALL_DOMAIN
        self._draws = Draws(on_snapshot=on_snapshot)
        self._seen: defaultdict[str, set[str]] = defaultdict(set)
        self._last_news: dict[str, int] = {}
        self._declared: dict[str, int] = {}

    async def draws(self) -> Draws:
        for seed in count():
            if instance := await self._draw(seed):
                self._note(instance)
            if seed + 1 >= self._least() and not any(self._may_have_more(name, seed) for name in self._seen):
                break
        return self._draws

    async def _draw(self, seed: int) -> Instance | None:
        if not self._draws.on_snapshot:
            async with open_episode(self._session, self._task, seed) as episode:
                return episode
        try:
            return await rehearse(self._session, self._task, seed)
        except BrokenTask:
            self._draws.broken = seed if self._draws.broken is None else self._draws.broken
            return None

    def _note(self, instance: Instance) -> None:
        draws, seed = self._draws, instance.seed
        self._declared = self._declared or _declared_sizes(instance)
        news = {name: value for name, value in _values(instance) if value not in self._seen[name]}
        is_wanted = seed < _SCOUTED_IF_IT_VARIES or news.keys() - draws.unbounded
        if is_wanted and not any(map(instance.is_same, draws.distinct)):
            draws.distinct.append(instance)
        for name, value in news.items():
            self._seen[name].add(value)
            self._last_news[name] = seed
            seen = len(self._seen[name])
            never_repeats = name not in self._declared and seen > seed >= _SCOUTED_IF_IT_VARIES - 1
            if never_repeats or max(seen, self._declared.get(name, 0)) > self._most:
                draws.unbounded.add(name)

    def _least(self) -> int:
        if not self._draws.on_snapshot:
            return _SCOUTED_IN_BROWSER if self._seen else 1
        return _SCOUTED_IF_IT_VARIES if len(self._draws.distinct) > 1 else _PATIENCE * 2

    def _may_have_more(self, name: str, seed: int) -> bool:
        seen, waited = len(self._seen[name]), seed - self._last_news[name]
        if name in self._draws.unbounded:
            return False
        if name in self._declared:  # set-up may never let some of them through
            return seen < self._declared[name] and waited < 3 * _PATIENCE * self._declared[name]
        return (self._draws.on_snapshot or seen > 1) and waited < _PATIENCE * (seen + 1)


def _declared_sizes(instance: Instance) -> dict[str, int]:
    """How many values each parameter has whose declaration lists them, or gives their range."""
    sizes = {}
    for name, spec in instance.task.parameters.items():
        match spec:
            case {"sampler": _} | {"source": _}:
                pass
            case {"type": "enum", "values": list() | tuple() | dict()}:
                sizes[name] = len(set(map(repr, stored_values(spec))))
            case {"type": "int", "min": int(low), "max": int(high)}:
                sizes[name] = high - low + 1
    return sizes


async def _suspects(draws: Draws, plan: ProofPlan) -> AsyncIterator[int]:
    """The first seed on which doing nothing, a copied hint or no answer passes, or the judge breaks."""
    open_questions = {"idle", "hint-answer", "wrong-answer"} & {*plan.probes}
    for instance in draws.distinct:
        try:
            if "idle" in open_questions and (await instance.judge(instance.baseline)).success:
                open_questions.remove("idle")
                yield instance.seed
            if "hint-answer" in open_questions and await copied_hint(instance, instance.baseline):
                open_questions.remove("hint-answer")
                yield instance.seed
            if "wrong-answer" in open_questions and await _passes_unanswered(instance):
                open_questions.remove("wrong-answer")
                yield instance.seed
        except BrokenTask:
            yield instance.seed
            return


async def _passes_unanswered(instance: Instance) -> bool:
    """A judge may take a text without a number for 0, which only some seeds have as their answer."""
    if not instance.asks or len(instance.fields) > 1:
        return False
    (_, unknown), *_ = non_answers(instance.instruction)
    with suppress(BrokenTask):
        return (await judge_with(instance, instance.baseline, Answer([unknown]))).success
    return False


def _covering(draws: Draws, chosen: set[int], names: set[str]) -> Iterator[int]:
    values = {each.seed: {value for value in _values(each) if value[0] in names} for each in draws.distinct}
    untried = set().union(*values.values()).difference(*(values.get(seed, ()) for seed in chosen))
    while untried:
        best = max(values, key=lambda seed: len(values[seed] & untried))
        untried -= values[best]
        yield best


def _values(instance: Instance) -> set[Value]:
    return {(name, json.dumps(value, sort_keys=True)) for name, value in instance.params.items()}
