"""Everything that one app gives: its fragments, and the reason for each action that gives none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from taskkit.appmodel.bench import Unsuitable
from taskkit.appmodel.crawl.record import Crawl, ScreenResult
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.current_model import Subject, bench_for, model_of, reporter
from taskkit.appmodel.format import Operation
from taskkit.appmodel.pages import pages_of
from taskkit.appmodel.survey import Report, survey
from taskkit.author.fragments.bench import Bench
from taskkit.author.fragments.fragment import Fragment, Kind
from taskkit.author.fragments.listings import listings_on
from taskkit.author.fragments.operations import fragments_of
from taskkit.author.fragments.pages import asked_together, question, readings_on, visiting
from taskkit.author.fragments.variants import by_search, for_all_matches, on_a_new_record
from taskkit.author.programs import compiler_digest, schema_of
from taskkit.base.errors import TaskkitError
from taskkit.base.templates import placeholder
from taskkit.phone.crashes import tried_twice
from taskkit.phone.phone import PhoneError
from taskkit.program.findings import Row
from taskkit.program.fitter import fit
from taskkit.program.reader import read_program
from taskkit.program.schema import AppSchema, Schema
from taskkit.workspace.fingerprint import digest_of
from taskkit.workspace.session import Session

Demand = Mapping[Kind, int | None]
"""The kinds of goal that are wanted, and at most how many of each."""

UNWANTED = "none of the chosen families takes it"
MAX_ITEMS = 6
_FEWEST_ITEMS = 3

_ON_ITEMS: set[Kind] = {"mark", "edit", "delete", "create"}
_VARIANTS: set[Kind] = {"search", "bulk"}


@dataclass
class Inventory:
    schema: AppSchema
    fragments: list[Fragment] = field(default_factory=list)
    actions: dict[str, str | None] = field(default_factory=dict)
    """Every action, with the reason if it gives no fragment."""


class _Trial(BaseModel):
    """What replaying a fragment's program showed."""

    problem: str | None = None
    rows: list[Row] = []
    agent_actions: int = 0
    changes: list[str] = []


async def take_inventory(
    session: Session, subject: Subject, languages: Mapping[str, str], demand: Demand
) -> Inventory:
    app, report = subject.app, reporter(session, subject.app)
    plain = await bench_for(session, app, subject.journal)
    model = await model_of(plain, subject, report)
    schema = schema_of(session.layout, plain, model, languages[app.id])
    bench = Bench(**vars(plain), schema=schema, most_items=MAX_ITEMS)
    if not demand:
        return Inventory(schema)
    return await _Stocktaker(bench, demand, report).inventory(await survey(bench, report, acts=False))


class _Stocktaker:
    def __init__(self, bench: Bench, demand: Demand, report: Report) -> None:
        self._bench = bench
        self._demand = demand
        self._report = report
        self._found = Inventory(bench.schema)
        self._judges: dict[tuple[bool, str], Fragment] = {}
        self._counts: Counter[Kind] = Counter()
        self._on_items: list[tuple[Fragment, Operation]] = []
        self._version = digest_of(compiler_digest(), bench.schema.model.model_dump_json(), repr(bench.own))

    async def inventory(self, crawl: Crawl) -> Inventory:
        model = self._bench.schema.model
        for at, operation in enumerate(model.operations):
            await self._take_operation(
                operation, any(o.steps == operation.steps for o in model.operations[:at])
            )
        self._found.actions = model.unlearnt | self._found.actions
        walks = await pages_of(self._bench, crawl)
        await self._take_variants([walk for _, walk in walks])
        for screen, walk in walks:
            await self._take_questions(screen, walk)
        # An item's page first, then the deepest.
        for _, walk in sorted(walks, key=lambda pair: (":" not in pair[0].id, -len(pair[1].hops))):
            with suppress(Unsuitable):
                await self._keep([visiting(self._bench, walk)] if self._wants("visit") else [])
        self._found.fragments = _told_apart(self._found)
        return self._found

    async def _take_operation(self, operation: Operation, is_reverse: bool) -> None:
        reasons = self._found.actions
        self._report(f"goals of {operation.name}")
        try:
            known = len(self._found.fragments)
            kept = await self._keep(await fragments_of(self._bench, operation, is_reverse=is_reverse))
            self._on_items += [
                (each, operation) for each in self._found.fragments[known:] if "item" in each.slots
            ]
            reasons.update(dict.fromkeys(done for each in kept for done in each.actions))
            reason = f"another action has its goal, {kept[0].stem}" if kept else UNWANTED
        except Unsuitable as problem:
            reason = str(problem)
        for action in operation.actions or [operation.name]:
            reasons.setdefault(action, reason)

    async def _take_variants(self, pages: list[Walk]) -> None:
        # A search takes its goal away from the goal's own family, so the plainest deeds go first.
        for fragment, operation in sorted(self._on_items, key=lambda pair: pair[0].kind != "mark"):
            self._report(f"varying {fragment.stem}")
            with suppress(Unsuitable):
                if self._wants("search"):
                    await self._keep([await by_search(self._bench, fragment, operation, pages)])
            with suppress(Unsuitable):
                if self._wants("bulk"):
                    await self._keep([for_all_matches(self._bench, fragment, operation)])

    async def _take_questions(self, screen: ScreenResult, walk: Walk) -> None:
        self._report(f"questions on {screen.id}")
        fitting = []
        for reading in readings_on(self._bench, walk, screen.shows):
            with suppress(Unsuitable):
                if not self._is_an_option(reading.shape):
                    await self._keep([question(self._bench, [reading])], needed=self._wants("read_several"))
                    fitting.append(reading)
        several = [question(self._bench, group) for group in asked_together(fitting)]
        for draft in [*several, *listings_on(self._bench, walk, screen.shows)]:
            with suppress(Unsuitable):
                await self._keep([draft])

    def _is_an_option(self, shape: str) -> bool:
        """A made-up text would be none of the values that the app offers there."""
        return ".settings." in shape or bool(self._bench.schema.labels(shape))

    def _wants(self, kind: Kind) -> bool:
        if kind in _ON_ITEMS and _VARIANTS & {*self._demand}:
            return True
        most = self._demand.get(kind, 0)
        return most is None or self._counts[kind] < most

    async def _keep(self, drafts: Iterable[Fragment], *, needed: bool = False) -> list[Fragment]:
        """The drafts as they were tried, now or earlier. Raises if some were wanted and none works."""
        kept, problems = [], []
        for draft in (each for each in drafts if needed or self._wants(each.kind)):
            key = (draft.kind == "search", draft.judge)
            try:
                if key not in self._judges:
                    self._judges[key] = await self._varied(await self._tried(draft))
                    self._found.fragments.append(self._judges[key])
                    self._counts[draft.kind] += 1
                kept.append(self._judges[key])
            except Unsuitable as problem:
                problems.append(problem)
        if problems and not kept:
            raise problems[0]
        return kept

    async def _varied(self, fragment: Fragment) -> Fragment:
        """A deed that is always about the same record teaches that record, and not the deed."""
        if "item" not in fragment.slots or fragment.kind not in (*_ON_ITEMS, "search"):
            return fragment
        own = (each for each in fragment.picks if placeholder(each) == fragment.slots["name"])
        records = max((len(fragment.picks[name].values) for name in own), default=1)
        if records < _FEWEST_ITEMS and not fragment.setup:
            with suppress(Unsuitable):
                return await self._tried(on_a_new_record(self._bench, fragment))
        if records < 2 and not fragment.setup:
            raise Unsuitable("it works for one record alone, and set-up can add no others")
        return fragment

    async def _tried(self, draft: Fragment) -> Fragment:
        """Narrowed to the values that work."""
        text = draft.program([" ".join(["Try", *map(placeholder, draft.picks), *draft.slots.values()])])
        journal = self._bench.observer.journal
        trial = await journal.once(f"trial:{self._version}:{text}", _Trial, lambda: self._trial(text))
        if trial.problem:
            raise Unsuitable(trial.problem)
        picks = {**draft.picks}
        for name, choice in ((name, each) for name, each in draft.picks.items() if not each.drawn):
            working = [row[name] for row in trial.rows if name in row]
            picks[name] = choice.keeping([at for at, value in enumerate(choice.values) if value in working])
            if draft.kind == "option" and len(picks[name].values) < 2:
                raise Unsuitable("too few of its options work")
        return draft.but(picks=picks, agent_actions=trial.agent_actions, changes=trial.changes)

    async def _trial(self, text: str) -> _Trial:
        found = await tried_twice(lambda: self._attempt(text), self._bench.observer.recover)
        return _Trial(problem=found.message) if isinstance(found, PhoneError) else found

    async def _attempt(self, text: str) -> _Trial:
        bench = self._bench
        schema = Schema({bench.name: bench.schema})
        try:
            program = read_program(text, Path(bench.name), schema)
            fitted = await fit(
                program, schema, {bench.app.id: bench}, lambda _: self._report(None), is_a_trial=True
            )
        except PhoneError:
            raise
        except TaskkitError as error:
            return _Trial(problem=error.message)
        findings = fitted.task_class.findings
        return _Trial(
            problem=fitted.fault,
            rows=[row for rows in findings.draws for row in rows],
            agent_actions=findings.agent_actions,
            changes=[path for paths in findings.changes.values() for path in paths],
        )


def _told_apart(found: Inventory) -> list[Fragment]:
    """Goals that would be said alike name the page before theirs too, or else are left out."""

    def twins(fragments: list[Fragment]) -> list[bool]:
        said = [each.example(each.clauses[0]) if each.clauses else each.judge for each in fragments]
        return [said.count(each) > 1 for each in said]

    pairs = zip(found.fragments, twins(found.fragments), strict=True)
    fragments, kept = [_widened(each) if is_twin else each for each, is_twin in pairs], []
    for fragment, is_twin in zip(fragments, twins(fragments), strict=True):
        if is_twin:
            found.actions.update(
                dict.fromkeys(fragment.actions, "its instruction would fit another control too")
            )
        else:
            kept.append(fragment)
    return kept


def _widened(fragment: Fragment) -> Fragment:
    place, wider = fragment.slots.get("place"), fragment.slots.get("wider_place", "")
    if not place:
        return fragment
    slots = {slot: text.replace(place, wider) for slot, text in fragment.slots.items()}
    return fragment.but(clauses=[clause.replace(place, wider) for clause in fragment.clauses], slots=slots)
