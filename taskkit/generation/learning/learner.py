"""Everything that one app gives: its goals, and the reason for each action that gives none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from taskkit.appmodel.bench import Unsuitable
from taskkit.appmodel.format import AppModel, Operation
from taskkit.appmodel.modelling import Subject, bench_for, model_of, reporter
from taskkit.appmodel.pages import pages_of
from taskkit.appmodel.survey import Report, survey
from taskkit.author.wording import Wording
from taskkit.codegen.names import words
from taskkit.crawl.record import Crawl, ScreenResult
from taskkit.crawl.walk import Walk
from taskkit.generation.goal import Goal, Kind
from taskkit.generation.learning.bench import Bench
from taskkit.generation.learning.deeds import goals_of
from taskkit.generation.learning.fitting import fitted
from taskkit.generation.learning.listings import listing_goals
from taskkit.generation.learning.readings import asked_together, reading_goal, readings_on
from taskkit.generation.learning.variants import bulk_goal, search_goals
from taskkit.generation.learning.visits import visit_goal
from taskkit.program.lexicon import Lexicon
from taskkit.workspace.session import Session

Demand = Mapping[Kind, int | None]
"""The kinds of goal that are wanted, and at most how many of each."""

UNWANTED = "none of the chosen families takes it"

_ON_ITEMS: set[Kind] = {"mark", "edit", "delete", "create"}
_VARIANTS: set[Kind] = {"search", "bulk"}
_DEEDS: set[Kind] = {"switch", "option", "text", *_ON_ITEMS, *_VARIANTS}
_LISTINGS: set[Kind] = {"count", "extreme", "compare"}
_QUESTIONS: set[Kind] = {"read", "read_several", *_LISTINGS}


@dataclass(frozen=True)
class Lesson:
    """What a worker is asked to learn."""

    subject: Subject
    lexicon: Lexicon
    own: Lexicon


@dataclass
class Learnt:
    goals: list[Goal] = field(default_factory=list)
    actions: dict[str, str | None] = field(default_factory=dict)
    """Every action, with the reason if it gives no goal."""


async def learn(session: Session, lesson: Lesson, demand: Demand) -> Learnt:
    subject = lesson.subject
    app, report = subject.app, reporter(session, subject.app)
    plain = await bench_for(session, app, subject.journal)
    bench = Bench(**vars(plain), lexicon=lesson.lexicon, own=lesson.own, wording=Wording(app))
    model = await model_of(plain, subject, report) if _DEEDS & {*demand} else AppModel(app=app.id)
    crawl = await survey(bench, report, acts=False, reads=bool(_QUESTIONS & {*demand}))
    return await _Learner(bench, demand, report).learn(model, crawl)


class _Learner:
    def __init__(self, bench: Bench, demand: Demand, report: Report) -> None:
        self._bench = bench
        self._demand = demand
        self._report = report
        self._learnt = Learnt()
        self._judges: dict[tuple[str, str], Goal] = {}
        self._counts: Counter[Kind] = Counter()

    async def learn(self, model: AppModel, crawl: Crawl) -> Learnt:
        for at, operation in enumerate(model.operations):
            is_reverse = any(other.steps == operation.steps for other in model.operations[:at])
            await self._learn_operation(operation, is_reverse)
        self._learnt.actions = model.unlearnt | self._learnt.actions
        walks = await pages_of(self._bench, crawl)
        await self._learn_variants([walk for screen, walk in walks if "search" in words(screen.id)])
        for screen, walk in walks:
            await self._learn_questions(screen, walk)
        # An item's page first, then the deepest.
        for _, walk in sorted(walks, key=lambda pair: (":" not in pair[0].id, -len(pair[1].hops))):
            with suppress(Unsuitable):
                await self._keep([visit_goal(self._bench, walk)] if self._wants("visit") else [])
        self._learnt.goals = _told_apart(self._learnt)
        return self._learnt

    async def _learn_operation(self, operation: Operation, is_reverse: bool) -> None:
        reasons = self._learnt.actions
        self._report(f"goals of {operation.name}")
        try:
            if not operation.tried:
                raise Unsuitable(f"its operation does not work: {operation.problems[-1]}")
            kept = await self._keep(await goals_of(self._bench, operation, is_reverse=is_reverse))
            reasons.update(dict.fromkeys(done for goal in kept for done in goal.actions))
            reason = f"another action has its goal, {kept[0].stem}" if kept else UNWANTED
        except Unsuitable as problem:
            reason = str(problem)
        for action in operation.actions or [operation.name]:
            reasons.setdefault(action, reason)

    async def _learn_variants(self, search_pages: list[Walk]) -> None:
        on_items = [goal for goal in self._learnt.goals if goal.item]
        # A search takes its goal away from the goal's own family, so the plainest deeds go first.
        for goal in sorted(on_items, key=lambda each: each.kind != "mark"):
            self._report(f"varying {goal.stem}")
            if self._wants("search"):
                async for variant in search_goals(self._bench, goal, search_pages[:2]):
                    with suppress(Unsuitable):
                        await self._keep([variant])
                        break
            with suppress(Unsuitable):
                await self._keep([bulk_goal(self._bench, goal)] if self._wants("bulk") else [])

    async def _learn_questions(self, screen: ScreenResult, walk: Walk) -> None:
        self._report(f"questions on {screen.id}")
        fitting = []
        for reading in readings_on(self._bench, walk, screen.shows):
            with suppress(Unsuitable):
                if not self._is_an_option(reading.shape):
                    draft = reading_goal(self._bench, walk, [reading])
                    await self._keep([draft], needed=self._wants("read_several"))
                    fitting.append(reading)
        several = [reading_goal(self._bench, walk, group) for group in asked_together(fitting)]
        for draft in [*several, *listing_goals(self._bench, walk, screen.shows)]:
            with suppress(Unsuitable):
                await self._keep([draft])

    def _is_an_option(self, shape: str) -> bool:
        """A made-up text would be none of the values that the app offers there."""
        options = (goal for goal in self._learnt.goals if goal.kind == "option")
        return ".settings." in shape or any(shape in goal.marks[0].paths for goal in options)

    def _wants(self, kind: Kind) -> bool:
        if kind in _ON_ITEMS and _VARIANTS & {*self._demand}:
            return True
        most = self._demand.get(kind, 0)
        return most is None or self._counts[kind] < most

    async def _keep(self, drafts: Iterable[Goal], *, needed: bool = False) -> list[Goal]:
        """The drafts as they were fitted, now or earlier. Raises if some were wanted and none fits."""
        kept, problems = [], []
        for draft in (each for each in drafts if needed or self._wants(each.kind)):
            key = _identity(draft)
            try:
                if key not in self._judges:
                    self._judges[key] = await fitted(self._bench, draft)
                    self._learnt.goals.append(self._judges[key])
                    self._counts[draft.kind] += 1
                kept.append(self._judges[key])
            except Unsuitable as problem:
                problems.append(problem)
        if problems and not kept:
            raise problems[0]
        return kept


def _identity(goal: Goal) -> tuple[str, str]:
    """Two forms that fill the same fields of a list are one goal, and so are two counts of one list."""
    if goal.kind == "create":
        return goal.kind, f"{goal.marks[0].key} {sorted(goal.checks[0].args[1])}"
    if goal.kind == "count":
        return goal.kind, goal.questions[0].fact.args[0]
    return "search" if goal.kind == "search" else "", goal.judge


def _told_apart(learnt: Learnt) -> list[Goal]:
    """Goals that would be said alike name the page before theirs too, or else are left out."""

    def twins(goals: list[Goal]) -> list[bool]:
        said = [goal.example(goal.clauses[0]) if goal.clauses else goal.judge for goal in goals]
        return [said.count(each) > 1 for each in said]

    goals = [
        _widened(goal) if is_twin else goal
        for goal, is_twin in zip(learnt.goals, twins(learnt.goals), strict=True)
    ]
    kept = []
    for goal, is_twin in zip(goals, twins(goals), strict=True):
        if is_twin:
            learnt.actions.update(
                dict.fromkeys(goal.actions, "its instruction would fit another control too")
            )
        else:
            kept.append(goal)
    return kept


def _widened(goal: Goal) -> Goal:
    place, wider = goal.slots.get("place"), goal.slots.get("wider_place", "")
    if not place:
        return goal
    slots = {slot: text.replace(place, wider) for slot, text in goal.slots.items()}
    return goal.but(clauses=[clause.replace(place, wider) for clause in goal.clauses], slots=slots)
