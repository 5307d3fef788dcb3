"""All the operations of an app: the crawl's actions and what probing finds, put through the learner."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from taskkit.appmodel.bench import AppBench, Unsuitable, path_of, plain
from taskkit.appmodel.by_day import on_its_day
from taskkit.appmodel.calls import names_in
from taskkit.appmodel.crawl.fallback_steps import PLAIN_TEXT
from taskkit.appmodel.crawl.record import ActionResult, Crawl, RecordedStep, ScreenResult, Way
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.facts import Slot
from taskkit.appmodel.format import Operation
from taskkit.appmodel.hidden_controls import Prober
from taskkit.appmodel.lasting_changes import NOTHING_LASTS, plainly_lasting, seems_to_last
from taskkit.appmodel.learner import Learner, covers
from taskkit.appmodel.names import named
from taskkit.appmodel.pages import Pages
from taskkit.appmodel.record_ways import by_wider_list, on_a_catalogue, with_search
from taskkit.appmodel.seeded_start import seeded_way
from taskkit.appmodel.world import World
from taskkit.base.names import singular, words
from taskkit.phone.steps import Step
from taskkit.state.paths import lookup, parse

# Each is a look at a screen with the new records in the state, and a probe of their rows if it shows them.
_SCREENS_LOOKED_AT = 14
_SCREENS_PROBED = 3


@dataclass
class Discoveries:
    operations: list[Operation] = field(default_factory=list)
    unlearnt: dict[str, str] = field(default_factory=dict)
    """For each action that gave no operation, why."""
    chosen_by_app: list[str] = field(default_factory=list)
    passing: list[str] = field(default_factory=list)
    """The paths of changes that were found not to last."""


async def discover(bench: AppBench, crawl: Crawl, pages: Pages, report: Callable[[str], None]) -> Discoveries:
    return await _Discovery(bench, crawl, pages, report).run()


class _Discovery:
    def __init__(self, bench: AppBench, crawl: Crawl, pages: Pages, report: Callable[[str], None]) -> None:
        self._bench, self._crawl, self._report = bench, crawl, report
        self._learner = Learner(bench)
        self._prober = Prober(bench, crawl, report)
        self._found = Discoveries()
        self._pages = pages
        self._buttons: dict[str, list[RecordedStep]] = {}

    async def run(self) -> Discoveries:
        bench, found = self._bench, self._found
        await self._find_buttons()
        for action in sorted(self._crawl.actions, key=_turn):
            await self._learn(action)
        await self._probe_pages()
        await self._probe_rows()
        for operation in list(found.operations):
            await self._probe_new_records(operation)
            async for way, steps in by_wider_list(bench, operation, self._pages):
                with suppress(Unsuitable):
                    await self._keep(way.way, [*map(RecordedStep.of, steps)], "")
        walks = [walk for _, walk in self._pages]
        whole = [each for each in found.operations if not _only_fills_a_draft(each, found.operations)]
        found.unlearnt |= {
            a: NOTHING_LASTS for each in found.operations if each not in whole for a in each.actions
        }
        dated = [await on_its_day(bench, each, whole) for each in _without_special_cases(whole)]
        wide = [await on_a_catalogue(bench, each) for each in dated]
        found.operations = named([await with_search(bench, each, walks) for each in wide])
        found.chosen_by_app = list(self._learner.chosen_by_app)
        done = {action for each in found.operations for action in each.actions}
        found.unlearnt = {action: reason for action, reason in found.unlearnt.items() if action not in done}
        return found

    async def _find_buttons(self) -> None:
        """Of the controls that make one move, a button is always there, unlike the words "No events"."""
        moves: dict[tuple[str, str], list[tuple[bool, list[RecordedStep]]]] = {}
        for edge in (each for each in self._crawl.edges if each.way and len(each.steps) == 1):
            assert edge.way is not None
            control = (await self._bench.observer.see(edge.way)).control_of(edge.steps[0].to_step())
            if control and not control.row:
                moves.setdefault((edge.source, edge.target), []).append((bool(control.text), edge.steps))
        for (source, target), steps in moves.items():
            if ":" not in target and (
                button := next((own for has_words, own in steps if not has_words), None)
            ):
                self._buttons |= {f"{source} {own}": button for has_words, own in steps if has_words}

    def _by_buttons(self, way: Way) -> Way:
        screens = {str(each.way.steps): each.id for each in self._crawl.screens if each.way}
        steps = [
            self._buttons.get(f"{screens.get(str(way.steps[:at]))} {[step]}", [step])[0]
            for at, step in enumerate(way.steps)
        ]
        return way.model_copy(update={"steps": steps})

    async def _learn(self, action: ActionResult) -> None:
        if any(action.id in each.actions for each in self._found.operations):
            return
        self._report(f"learning {action.id}")
        try:
            if action.cause or action.way is None:
                raise Unsuitable(action.cause)
            if not action.changes:
                raise Unsuitable(NOTHING_LASTS)
            way = await seeded_way(self._bench, action) or action.way
            await self._keep(self._by_buttons(way), action.steps, action.id)
        except Unsuitable as reason:
            self._found.unlearnt.setdefault(action.id, str(reason))
            if str(reason) == NOTHING_LASTS:
                self._found.passing += [change.path for change in action.changes]

    async def _keep(self, way: Way, steps: Sequence[RecordedStep], action: str) -> None:
        operations = self._found.operations
        sketch = await self._learner.sketch(way, plain(steps), action)
        if self._is_known(sketch.operation, action):
            return
        operation = await self._learner.complete(sketch)
        if self._is_known(operation, action):
            return
        if not operation.tried:
            raise Unsuitable(operation.problems[-1])
        # One that works for fewer records, values or fields gives way to this one.
        narrow = [known for known in operations if not known.verified and covers(known, operation)]
        if narrow and not operation.verified:
            raise Unsuitable(f"{narrow[0].name} does the same")
        narrow += [
            known
            for known in operations
            if known.verified and operation.verified and covers(operation, known)
        ]
        actions = [*operation.actions, *(action for known in narrow for action in known.actions)]
        operations[:] = [
            *(known for known in operations if known not in narrow),
            operation.but(actions=actions),
        ]
        reverse = await self._learner.reverse(operation)
        if reverse and not any(covers(known, reverse) for known in operations):
            operations.append(reverse)

    def _is_known(self, operation: Operation, action: str) -> bool:
        """If so, the known one is that action's too."""
        known = next(
            (each for each in self._found.operations if each.verified and covers(each, operation)), None
        )
        if known and action and action not in known.actions:
            known.actions = [*known.actions, action]
        return known is not None

    async def _probe_pages(self) -> None:
        """Exploring has tried the forms of every screen already."""
        actions = self._crawl.actions
        stores_text = {
            action.node for action in actions if PLAIN_TEXT in str(plainly_lasting(action.changes))
        }
        for screen, page in () if self._crawl.budget else self._pages:
            async for action in self._prober.on_page(screen.id, page, forms=screen.id not in stores_text):
                await self._learn(action)
        forms = {
            path_of(page): (screen, page) for screen, page in reversed(self._pages) if not _is_typed(page)
        }
        for screen, page in forms.values():
            if self._takes_a_record(page):
                async for action in self._prober.with_a_number(screen.id, page):
                    await self._learn(action)

    def _takes_a_record(self, page: Walk) -> bool:
        """Whether a known operation types a record's name on this page."""
        return any(
            step.id == "system.type"
            and any(each.argument(name).type == "record" for name in names_in(step.params.get("value")))
            and page.sight.control_of(Step(step.id, {**step.params, "value": ""}))
            for each in self._found.operations
            for step in each.steps
            if "field" in step.params
        )

    async def _probe_rows(self) -> None:
        """One row of each list, on the nearest screen that shows its titles."""
        world, probed = self._bench.world, set()
        for screen, page in (pair for pair in self._pages if ":" not in pair[0].id.partition("?")[0]):
            shown = {each.path for each in screen.shows}
            for collection in (
                each for each in world.collections.values() if each.name not in probed and each.title
            ):
                key, title = collection.key or "", str(collection.title)
                records = world.records(collection)
                listed = (r for r in records if f"{collection.path}[{key}={r.get(key)}].{title}" in shown)
                titles = [lookup(record, title) for record in listed]
                if name := _unmistakable(page, titles):
                    probed.add(collection.name)
                    await self._probe_row(screen, page, name, world)

    async def _probe_row(self, screen: ScreenResult, page: Walk, name: str, world: World) -> None:
        async for action in self._prober.on_row(screen.id, page, name, {*_titles(world)}):
            await self._learn(action)

    async def _probe_new_records(self, creation: Operation) -> None:
        """An app that starts without a playlist shows nothing to add to. So give it two, and look again."""
        bench, effect = self._bench, creation.effects[0]
        is_empty = (
            effect.kind == "create" and not names_in(effect.path) and bench.world.read(effect.path) == []
        )
        if not is_empty or not effect.path.startswith(f"{bench.root}."):
            return
        samples = await self._samples(creation)
        prepare = bench.from_app({effect.path: samples})
        world = bench.world.given(bench.from_root(prepare))
        collection = next((each for each in world.collections.values() if each.path == effect.path), None)
        if collection is None or collection.title is None:
            return
        noun, probed = words(singular(collection.name))[-1], 0
        titles = [lookup(record, collection.title) for record in samples]
        plain_pages = [pair for pair in self._pages if not _is_typed(pair[1])]
        # A screen named after the records is the likeliest, and one that follows a choice the most general.
        likely = sorted(
            plain_pages,
            key=lambda pair: (noun not in words(pair[0].id), not any(step.params for step in pair[1].steps)),
        )
        looks = [*likely[: _SCREENS_LOOKED_AT // 2], *plain_pages[: _SCREENS_LOOKED_AT // 2]]
        kinds: set[tuple[str, ...]] = set()
        for screen, page in {screen.id: (screen, page) for screen, page in looks}.values():
            with suppress(Unsuitable):
                seeded = await bench.walk(page.steps, {**page.prepare, **prepare})
                name = _unmistakable(seeded, titles)
                kind = tuple(
                    sorted({each.shape for each in seeded.sight.usable if name and name in each.text})
                )
                if name and probed < _SCREENS_PROBED and kind not in kinds:
                    probed, kinds = probed + 1, kinds | {kind}
                    await self._probe_row(screen, seeded, name, world)

    async def _samples(self, creation: Operation) -> list[dict[str, Any]]:
        """Records as the app itself makes them. The later one has another id."""
        plain_ones = [each for each in creation.tried if each.keys() <= creation.example.keys()]
        calls = [self._bench.call(creation), *(self._bench.call(creation, each) for each in plain_ones[:1])]
        runs = [await self._bench.run(call, later=bool(at)) for at, call in enumerate(calls)]
        records = [run.read(Slot("create", creation.effects[0].path)) for run in runs]
        return list(
            {
                str(next(iter(each.values())) if "id" not in each else each["id"]): each
                for each in records
                if each
            }.values()
        )


def _without_special_cases(operations: Sequence[Operation]) -> list[Operation]:
    """One that only ever adds one record gives its actions to one that adds any to the same list."""

    def place(each: Operation) -> tuple[str, str]:
        return each.effects[0].kind, each.effects[0].path

    adders = (each for each in reversed(operations) if each.verified and each.effects[0].kind != "set")
    general = {place(each): each for each in adders if {a.type for a in each.arguments} == {"record"}}
    special = [each for each in operations if not each.arguments and place(each) in general]
    for each in special:
        general[place(each)].actions = [*general[place(each)].actions, *each.actions]
    return [each for each in operations if each not in special]


def _only_fills_a_draft(operation: Operation, others: Sequence[Operation]) -> bool:
    """Its control is an optional part of a form, and what it sets does not seem to last."""
    own = operation.steps[operation.deciding_step or 0].id
    is_in_a_form = any(
        step.when and step.id.partition("{")[0] == own.partition("{")[0]
        for each in others
        for step in each.steps
    )
    return (
        is_in_a_form
        and not own.startswith("system.")
        and not seems_to_last(parse(operation.effects[0].path)[2:])
    )


def _turn(action: ActionResult) -> tuple[bool, bool, int]:
    """A form is learnt from its field, and a Save button with what it saves. The shortest way comes first."""
    types = any(step.to_step().typed for step in action.steps)
    length = len(action.steps) + (len(action.way.steps) if action.way else 0)
    return action.behavior == "submit", not types, length


def _is_typed(page: Walk) -> bool:
    return any(step.typed for step in page.steps)


def _unmistakable(page: Walk, titles: Sequence[Any]) -> str | None:
    text = "\n".join(page.texts)
    return next(
        (title for title in titles if isinstance(title, str) and title and text.count(title) == 1), None
    )


def _titles(world: World) -> Iterator[str]:
    for collection in (each for each in world.collections.values() if each.title and "*" not in each.path):
        yield from (str(lookup(record, str(collection.title))) for record in world.records(collection))
