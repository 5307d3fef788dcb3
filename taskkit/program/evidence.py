"""Finding the page that shows each value which a program reads, and adding a visit to it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import count, takewhile
from typing import Any

from taskkit.appmodel.bench import AppBench, Unsuitable
from taskkit.appmodel.by_day import PICK
from taskkit.appmodel.calls import BadArgument, names_in
from taskkit.appmodel.crawl.explore.names import unused
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.format import Argument, Operation, OperationStep
from taskkit.base.templates import escape
from taskkit.phone.steps import Step
from taskkit.program.needs import Need, needs_of
from taskkit.program.schema import EACH, AppSchema, keys_on, outer_place
from taskkit.program.tree import (
    Apply,
    Block,
    Call,
    Expr,
    For,
    If,
    Let,
    Name,
    Over,
    Program,
    Statement,
    expressions_of,
    is_late,
    list_of,
    parts_of,
)  # fmt: skip
from taskkit.program.types import Types
from taskkit.runtime.places import expand, read
from taskkit.runtime.start import Start
from taskkit.runtime.values import Clock, Unclear, number

SKIM = OperationStep(id="system.skim")

# Far above the sites of a program's own calls.
_FIRST_SITE = 100_000
_A_FEW = ("top", "bottom", "first_few", "last_few", "list", "each")
# No solution could open more records than this, one by one.
_MOST_OPENED = 40
_NUMBER = re.compile(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")
_ANOTHER_MOMENT = timedelta(days=1, hours=1, minutes=5)


@dataclass(frozen=True)
class _Page:
    way: Operation
    shows: frozenset[str]
    labels: Mapping[str, str | None]
    is_a_dialog: bool = False

    @property
    def argument(self) -> Argument | None:
        return next(iter(self.way.arguments), None)


@dataclass(frozen=True)
class _Seen:
    page: _Page
    owner: Expr | None
    """The record that the page is opened for, or a list of them."""
    records: Expr | None
    """Those that then come into view. None for all."""


class Evidence:
    def __init__(self, program: Program, types: Types, benches: Mapping[str, AppBench]) -> None:
        self._program = program
        self._types = types
        self._benches = benches
        self._sites = count(_FIRST_SITE)
        self._directed = {each.app for each in program.calls("visit")}
        self._makers = {each.result: each for each in program.calls("goal") if each.result}

    async def program(self) -> Program:
        """With its visits. An app in which the author says where to look gets no others."""
        return replace(self._program, body=await self._block(self._program.body, []))

    async def _block(self, block: Block, seen: list[_Seen]) -> Block:
        """Whatever can be read before the first goal is, since a goal may remove it."""
        early = [each for each in block if isinstance(each, Let) and not is_late(each.value)]
        givens = [each for each in block if isinstance(each, Call) and each.role == "given"]
        rest = [each for each in block if not any(each is other for other in (*early, *givens))]
        needs = [need for each in block if not _is_late(each) for need in self._needs(each)]
        statements: list[Statement] = [*early, *givens, *await self._visits(needs, seen)]
        for statement in rest:
            visits = await self._visits(self._needs(statement), []) if _is_late(statement) else []
            if isinstance(statement, If):
                then, otherwise = [
                    await self._block(own, [*seen]) for own in (statement.then, statement.otherwise)
                ]
                statement = replace(statement, then=then, otherwise=otherwise)
            elif isinstance(statement, Call) and statement.role == "visit" and statement.end is None:
                way = statement.operation
                statement = replace(statement, operation=way.but(steps=[*way.steps, SKIM]))
            statements += [*visits, statement]
        return tuple(statements)

    def _needs(self, statement: Statement) -> list[Need]:
        return list(needs_of(self._program, self._types.schema, statement, {}))

    async def _visits(self, needs: Sequence[Need], seen: list[_Seen]) -> list[Statement]:
        visits: list[Statement] = []
        apps = [self._types.schema.at(each.place) for each in needs]
        for app, need in sorted(zip(apps, needs, strict=True), key=lambda pair: apps.index(pair[0])):
            if app.id in self._directed or not need.place.startswith(("apps.", "os.")):
                continue
            if await self._ends_on_it(app, need):
                continue
            found = await self._page_for(app, need, seen)
            if not any(self._covers(each, found) for each in seen):
                seen.append(found)
                visits.append(self._visit(app, need, found))
        return visits

    async def _page_for(self, app: AppSchema, need: Need, seen: Sequence[_Seen]) -> _Seen:
        ways = sorted(self._ways(app, need), key=lambda way: way.page.is_a_dialog)
        await self._check_shown_as_stored(app, need, ways)
        known = [way for way in ways if any(self._covers(each, way) for each in seen)]
        for way in [*known, *ways]:
            with suppress(Unsuitable, BadArgument):
                if await self._shows(app, way, need):
                    return way
        field = keys_on(need.place)[-1]
        what = "that list in this order" if need.is_ordered else f"`{field}`"
        remedy = f'Say where to look, as in {app.id}.look("tag", tap("words"))'
        remedy += ", or rank the list with .top(n, field)." if need.is_ordered else "."
        raise self._program.error(
            need.line, f"no known page of {app.id} shows {what} for all that is read", remedy
        )

    def _ways(self, app: AppSchema, need: Need) -> Iterator[_Seen]:
        """The cheapest first: one page for a list, one for each group of it, or one for each record."""
        outer, owner = outer_place(need.place), need.owner
        near = outer or need.place.rpartition(".")[0]
        pages = sorted(_pages(app), key=lambda page: (need.place not in page.shows, len(page.way.steps)))
        related = [
            page
            for page in pages
            if not outer
            or any(each.startswith(near.removesuffix(EACH)) for each in (*page.shows, *page.way.start))
        ]
        whole = [_Seen(page, None, None) for page in related if not page.argument]
        own = [
            _Seen(page, owner, owner)
            for page in pages
            if owner and page.argument and app.place_of(page.argument) == outer
        ]
        # A list that is laid out by day shows one day at a time, and a given record may lie on another.
        is_given = any(
            shape_of(c.operation.effects[0].path) + EACH == outer for c in self._program.calls("given")
        )
        if by_day := [each for each in own if is_given and each.page.way.steps[0].id == PICK]:
            own, whole = by_day, []
        is_a_few = getattr(owner and self._program.resolved(owner), "function", "") in _A_FEW
        if owner and owner.type.item and not is_a_few and len(app.samples(outer)) > _MOST_OPENED:
            own = []
        grouped = (
            each for each in related if owner and each.argument and app.place_of(each.argument) != outer
        )
        groups = [(page, self._groups(app, need, page)) for page in grouped]
        by_group = [_Seen(page, found, need.matching or owner) for page, found in groups if found]
        yield from [*own, *whole, *by_group] if owner and not owner.type.item else [*whole, *by_group, *own]

    def _groups(self, app: AppSchema, need: Need, page: _Page) -> Expr | None:
        """The records that those of the list point to, such as their categories, if the page is of one."""
        records = need.matching or need.owner
        assert records and page.argument
        records = records if records.type.item else Apply("list", (records,), list_of(records.type))
        assert records.type.item
        each = Name("each", records.type.item)
        fields = (self._types.field(each, key) for key in app.keys(each.type.place))
        if reference := next((own for own in fields if own.type.to == app.place_of(page.argument)), None):
            target = self._types.follow(reference)
            return Apply(
                "distinct",
                (Over("each", records, each.name, target, list_of(target.type)),),
                list_of(target.type),
            )
        return None

    def _covers(self, earlier: _Seen, wanted: _Seen) -> bool:
        """Whether the wanted record is among those whose page was opened."""
        if earlier.page.way.steps != wanted.page.way.steps:
            return False
        expr, known = wanted.records, earlier.records and self._program.resolved(earlier.records)
        while expr and (expr := self._program.resolved(expr)) != known:
            is_narrowed = isinstance(expr, Over | Apply) and expr.function not in ("if", "list")
            expr = parts_of(expr)[0] if is_narrowed and parts_of(expr) else None
        return expr == known

    async def _shows(self, app: AppSchema, way: _Seen, need: Need) -> bool:
        bench, page = self._benches[app.id], way.page
        call = bench.call(page.way)
        walk = await bench.walk(call.steps(), bench.from_app(call.start))
        if need.place not in page.shows and not await self._depends_on(app, walk, need.place):
            return False
        return (
            EACH not in need.place
            or bool(page.argument)
            or _lists_all(app, call.world.state, page, walk, need)
        )

    async def _check_shown_as_stored(self, app: AppSchema, need: Need, ways: Sequence[_Seen]) -> None:
        """What the page of a list does to a number, the page of one of its records does too."""
        bench, own = self._benches[app.id], None
        lists = (each.page for each in ways if need.place in each.page.shows and not each.page.argument)
        for page in lists if EACH in need.place else ():
            with suppress(Unsuitable, BadArgument):
                call = bench.call(page.way)
                walk = await bench.walk(call.steps(), bench.from_app(call.start))
                if _lists_all(app, call.world.state, page, walk, need):
                    own = _shown_otherwise(call.world.state, walk, need.place)
                    break
        if own:
            field = keys_on(need.place)[-1]
            message = f"the page shows another number than the {own} that is stored as `{field}`"
            raise self._program.error(need.line, message, "Read a field that is shown as it is stored.")

    async def _depends_on(self, app: AppSchema, walk: Walk, place: str) -> bool:
        """Whether the page changes with the value. A view tells only of what shows as it is stored."""
        bench = self._benches[app.id]
        if not place.startswith(f"{bench.root}."):
            return True  # the system's stores cannot be set before a walk
        patch = changing(app, bench.world.given(bench.from_root(walk.prepare)).state, place, walk.steps)
        edits = read(patch, bench.root) or {}
        changed = await bench.walk(walk.steps, {**walk.prepare, **edits})
        return not changed.sight.shows_the_same(walk.sight)

    async def _ends_on_it(self, app: AppSchema, need: Need) -> bool:
        """Whether the operation that made the record leaves its value on the screen."""
        maker = self._makers.get(need.owner.name) if isinstance(need.owner, Name) else None
        if maker is None:
            return False
        bench = self._benches[app.id]
        call = bench.call(maker.operation)
        walk = await bench.walk(call.steps(), bench.from_app(call.start))
        made = (change.after for hop in walk.hops for change in hop.sight.changes)
        values = [read(each, need.place.rpartition(f"{EACH}.")[2]) for each in made if isinstance(each, dict)]
        return any(str(each) in "\n".join(walk.texts) for each in values if each not in (None, ""))

    def _visit(self, app: AppSchema, need: Need, found: _Seen) -> Statement:
        way, argument, owner = found.page.way, found.page.argument, found.owner
        label = found.page.labels.get(need.place) if EACH not in need.place else None
        skim = SKIM.but(params={"text": escape(label)}) if label else SKIM
        way = way.but(steps=[*way.steps, skim])
        if not (argument and owner):
            return Call(next(self._sites), "visit", app.id, way, {}, need.line)
        each = Name(unused(f"seen_{argument.name}", self._program.definitions), owner.type.item or owner.type)
        given = each if owner.type.item else owner
        visit = Call(next(self._sites), "visit", app.id, way, {argument.name: given}, need.line)
        return For(each.name, owner, (visit,), need.line) if owner.type.item else visit


def _is_late(statement: Statement) -> bool:
    return any(map(is_late, expressions_of(statement)))


def _pages(app: AppSchema) -> Iterator[_Page]:
    """The model's views, and the pages on which operations find their record or their control."""
    for view in app.model.views:
        if len(view.arguments) < 2 and all(each.type == "record" for each in view.arguments):
            way = Operation.model_construct(
                name=view.name, arguments=view.arguments, steps=view.steps, start=view.start
            )
            labels = {shape_of(each.path): each.label for each in view.shows}
            yield _Page(way, frozenset(labels), labels, bool(view.arguments) and "?" in view.screen)
    for operation in (each for each in app.model.operations if each.tried and each.start):
        # No view has the records of a list that is empty at first.
        steps = list(takewhile(lambda step: not (step.when or names_in(step.params)), operation.steps))
        way = operation.but(arguments=[], steps=steps, effects=[], search_steps=[])
        if not names_in(operation.start) and len(steps) < len(operation.steps):
            yield _Page(way, frozenset(), {})
    for operation in (each for each in app.model.operations if each.tried and each.effects[0].kind == "set"):
        records = [each for each in operation.arguments if each.type == "record"]
        at = len(operation.steps) - 1 if operation.deciding_step is None else operation.deciding_step
        steps = [each for each in operation.steps[:at] if not each.when]
        named = names_in([[each.id, each.params] for each in steps])
        if len(records) < 2 and named <= {each.name for each in records}:
            arguments = [each for each in records if each.name in named]
            way = operation.but(arguments=arguments, steps=steps, effects=[], search_steps=[])
            is_readable = any(
                each.stored_when_on is not None for each in operation.arguments if not each.extra
            )
            shows = [shape_of(operation.effects[0].path)] if is_readable else []
            yield _Page(way, frozenset(shows), {})


def _lists_all(app: AppSchema, state: Any, page: _Page, walk: Walk, need: Need) -> bool:
    """Whether the page has each record of the list, in the stored order if that matters."""
    place = "".join(need.place.rpartition(EACH)[:2])
    keys = [each.removeprefix(f"{place}.") for each in page.shows if each.startswith(f"{place}.")]
    keys = sorted({*keys, app.title(place) or ""} - {""}, key=lambda key: key != app.title(place))
    if need.place in page.shows and app.type_at(need.place).kind == "text":
        keys = [need.place.removeprefix(f"{place}.")]
    text, cursor = "\n".join(walk.texts), 0
    for _, record in expand(state, place):
        held = [read(record, key) for key in keys] if isinstance(record, dict) else [record]
        words = [each for each in held if isinstance(each, str) and each] or [*filter(None, held)]
        found = [at for each in words if (at := text.find(str(each), cursor)) >= 0]
        if words and not found:
            return False
        cursor = found[0] if need.is_ordered and found else 0
    return True


def _shown_otherwise(state: Any, walk: Walk, place: str) -> float | None:
    """A number that the page of its list lacks, as a count of likes is if the page adds the user's own."""
    shown = {float(each.replace(",", "")) for each in _NUMBER.findall("\n".join(walk.texts))}
    held = (value for _, value in expand(state, place) if type(value) in (int, float))
    return next((each for each in held if each and abs(each) not in shown), None)


def changing(app: AppSchema, state: Any, place: str, steps: Sequence[Step]) -> dict[str, Any]:
    """A patch with another value at each such place, other than those that the steps go by."""
    named = {str(value) for step in steps if step.id != PICK for value in step.params.values()}
    start = Start(state)
    for own, value in expand(state, place):
        if value is not None and str(value) not in named:
            start.put(own, _another(app, place, value, Clock(state)))
    return start.patch


def _another(app: AppSchema, place: str, value: Any, clock: Clock) -> Any:
    own = app.type_at(place)
    others = [each for each in (*dict(own.labels), *app.samples(place)) if each != value]
    match own.kind:
        case "switch":
            return not value
        case "day":
            return str(date.fromisoformat(value) + timedelta(days=1))
        case "moment":
            moved = clock.moment(value) + _ANOTHER_MOMENT
            return clock.stamp(moved.date(), moved.time(), value)
        case "number":
            with suppress(Unclear):
                return type(value)(number(value) * 2 + 1)
        case "text" if not own.to and 2 * len({*map(str, app.samples(place))}) > len(app.samples(place)):
            return f"{value}q"
    return next(iter(others), value)
