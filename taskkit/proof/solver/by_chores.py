"""Doing chores on the phone. A path is the way to its record, and the verb names the controls there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from posixpath import basename, dirname

from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.solver.chores import Chore, paths_in
from taskkit.proof.solver.clues import Clues
from taskkit.proof.solver.models import models_for, way_to_first_page
from taskkit.proof.solver.search import Search, Standing
from taskkit.proof.solver.taps import has_few_words
from taskkit.proof.solver.terms import terms_of
from taskkit.proof.solver.trail import Move, Trail

_NO_CLUES = Clues({}, (), (), (), (), "")
_PATIENCE = 20
_SURE, _LIKELY, _POSSIBLE = 0.1, 1.0, 2.0


async def do_chores(bench: Bench, chores: Sequence[Chore]) -> list[Step]:
    """As many as can be done in turn."""
    steps = list[Step]()
    folder: str | None = None
    for chore in chores:
        done = await _done(bench, chore, steps) if chore.folder == folder else list[Step]()
        if not done and (way := await _way_to_folder(bench, steps, chore)):
            done = await _done(bench, chore, way)
        if not done:
            break
        steps, folder = done, chore.folder
    return steps


async def _way_to_folder(bench: Bench, before: Sequence[Step], chore: Chore) -> list[Step]:
    """From the page at hand, or else from an app's first, which shows some folder below the root."""
    names, there = chore.folder.strip("/").split("/"), paths_in(bench.instance.baseline.state, chore.tree)
    inside = {basename(each) for each in there if dirname(each) == chore.folder}
    homes = [[*before, *await _way_to_first_page(bench, app)] for app in bench.instance.task.apps]
    for home in [[*before]] * bool(before) + homes:
        page = (await bench.see(home)).controls
        shown = (at for at, name in enumerate(names) if any(name in each.lines for each in page))
        if (first := max(shown, default=None)) is not None:
            steps = [*home, *map(_tap, names[first:])]
            if not (await bench.see(steps)).failed:
                return steps
        elif any(inside & {*each.lines} for each in page) and home in homes:
            return home
    return []


async def _way_to_first_page(bench: Bench, app: str) -> list[Step]:
    """From wherever the phone is. Without a model, it is the page on which the app opens at the start."""
    if model := next((each for each in models_for(bench.instance) if each.app == app), None):
        return way_to_first_page(model)
    opening = Step("system.open", {"app": app})
    return [opening, Step("system.back", {"page": (await bench.see([opening])).route.get("path", "/")})]


async def _done(bench: Bench, chore: Chore, way: Sequence[Step]) -> list[Step]:
    start = Trail(await bench.see(way), Move(tuple(way)))
    state = start.view.snapshot(bench.instance.baseline).state
    before, after = (paths_in(each, chore.tree) for each in (state, chore.forecast(state)))
    aim = _ChoreAim(bench, chore, before, after)
    found = await Search(bench, _ChoreGuide(chore), aim, _PATIENCE).run(start)
    return found.steps if found else []


@dataclass(frozen=True)
class _ChoreAim:
    bench: Bench
    chore: Chore
    before: set[str]
    after: set[str]
    is_hopeless = False

    async def rate(self, trail: Trail) -> Standing | None:
        now = paths_in(trail.view.snapshot(self.bench.instance.baseline).state, self.chore.tree)
        return Standing(now == self.after, _NO_CLUES) if now in (self.before, self.after) else None


@dataclass(frozen=True)
class _ChoreGuide:
    """Choose the record, then the verb, then give the name or the folder, and confirm."""

    chore: Chore

    def moves(self, trail: Trail, clues: Clues) -> list[tuple[float, Move]]:
        buttons = [each for each in trail.view.controls if each.is_usable and not each.takes_text]
        if self.chore.old and trail.origin is None:
            return [*self._choosing(buttons, basename(self.chore.old))]
        taken = [hop.move for hop in trail.hops[1:]]
        if not any(self._verb in each.terms for each in taken):
            return [*_worded(buttons, self._verb, _SURE), *_worded(buttons, "#more", _LIKELY)]
        if naming := [*self._naming(trail, taken)]:
            return naming
        # A button that asks again has the verb once more, as "New" may lead to "New folder".
        return [*_worded(buttons, "#confirm", _SURE), *_worded(buttons, self._verb, 2 * _SURE)]

    @property
    def _verb(self) -> str:
        return f"#{self.chore.verb}"

    def _choosing(self, buttons: Sequence[Control], name: str) -> Iterator[tuple[float, Move]]:
        yield _SURE, Move((_tap(name).given(gesture="longPress"),))
        rows = [each.box for each in buttons if name in each.lines]
        for each in (each for each in buttons if name not in each.lines):
            if each.step and any(0 <= each.box.y + each.box.height / 2 - y <= high for _, y, _, high in rows):
                yield _LIKELY, Move((each.step,), terms=terms_of(f"{each.first_words} {each.icon}"))
        yield _POSSIBLE, Move((_tap(name),))

    def _naming(self, trail: Trail, taken: Sequence[Move]) -> Iterator[tuple[float, Move]]:
        """Of the new name, or of the next folder on the way to the new place."""
        new, page = self.chore.new or "", trail.view.controls
        if self.chore.verb == "move":
            names = dirname(new).strip("/").split("/")
            entered = [names.index(each.picked) for each in taken if each.picked in names]
            for name in reversed(names[max(entered, default=-1) + 1 :]):
                if any(name in each.lines for each in page):
                    yield _SURE, Move((_tap(name),), picked=name)
        elif new and not any(each.typed for each in taken):
            fields = [each for each in page if each.takes_text and each.is_usable]
            for each in fields:
                yield _SURE, Move((each.typing(basename(new), is_alone=len(fields) == 1),), typed=new)


def _worded(buttons: Sequence[Control], meaning: str, price: float) -> Iterator[tuple[float, Move]]:
    for each in filter(has_few_words, buttons):
        terms = terms_of(" ".join(each.lines) or f"{each.name} {each.icon}")
        if meaning in terms and each.step:
            yield price, Move((each.step,), terms=terms)


def _tap(text: str) -> Step:
    return Step("system.tap", {"text": text})
