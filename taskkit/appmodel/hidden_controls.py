"""What the crawl passes by: a chat's message box, the menu of a row, a sheet that lists records."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from taskkit.appmodel.bench import AppBench, Unsuitable, is_in_the_corner, new_controls, page_before, path_of
from taskkit.appmodel.crawl.agenda import Agenda
from taskkit.appmodel.crawl.explore.names import screen_name, unused
from taskkit.appmodel.crawl.fallback_steps import PLAIN_TEXT, addressings, filling
from taskkit.appmodel.crawl.record import ActionResult, Crawl, RecordedStep
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.lasting_changes import BACK, plainly_lasting
from taskkit.appmodel.words import matches
from taskkit.phone.records import Control
from taskkit.phone.steps import Step

TRIALS_A_FORM = 5
TRIALS_A_ROW = 24

_DEEPEST = 4
_ENTER = Step("system.enter")
# What a step costs, by how likely it is to lead to a deed. Costs add up along a way.
_FINISHES, _DELETES, _OPENS_MORE, _FILLS, _NAMES_A_RECORD, _IN_A_MENU, _ANY_OTHER = (
    0.1,
    0.2,
    0.4,
    0.5,
    0.6,
    0.7,
    2.0,
)
_LONGEST_MENU = 10


class _Attempt(NamedTuple):
    cost: float
    page: Walk
    steps: tuple[Step, ...]
    depth: int = 1


class Prober:
    def __init__(self, bench: AppBench, crawl: Crawl, report: Callable[[str], None]) -> None:
        self._bench = bench
        self._report = report
        self._ids = {action.id for action in crawl.actions}
        self._done = {action.id for action in crawl.actions if action.changes}
        self._tried: set[tuple[str, str, bool]] = set()

    async def on_page(self, screen: str, page: Walk, *, forms: bool) -> AsyncIterator[ActionResult]:
        """Its form, and its buttons for deleting and for saying yes, which may be tagged as mere moves."""
        offered = self._offered(page.sight.usable)
        buttons = (each for each in offered if self._deletes(each) or self._bench.cues.is_a_yes(each))
        firsts = [
            *([filling(page, PLAIN_TEXT)] if forms else []),
            *((each.step,) for each in buttons if each.step),
        ][:3]
        for steps in filter(None, firsts):
            self._report(f"forms of {screen}")
            async for action in self._search(
                screen, [_Attempt(0, page, steps)], TRIALS_A_FORM, (), only_finishing=True
            ):
                yield action
                break

    async def with_a_number(self, screen: str, page: Walk) -> AsyncIterator[ActionResult]:
        """A field for a recipient takes a known name or a number, and no other text."""
        for steps in addressings(page):
            self._report(f"a number on {screen}")
            attempts = [_Attempt(0, page, steps)]
            async for action in self._search(screen, attempts, TRIALS_A_FORM, (), only_finishing=True):
                yield action
                return

    async def on_row(
        self, screen: str, page: Walk, name: str, titles: Collection[str]
    ) -> AsyncIterator[ActionResult]:
        """What a tap, a long press or a swipe on a row brings out, and the buttons on it."""
        self._report(f"a row of {screen}")
        gestures = [
            Step("system.tap", {"text": name}),
            Step("system.tap", {"text": name, "gesture": "longPress"}),
            Step("system.swipe", {"direction": "left", "text": name}),
        ]
        buttons = (each.step for each in self._offered(page.sight.usable) if each.step and name in each.row)
        firsts = [_Attempt(0, page, (step,)) for step in (*gestures, *buttons)]
        async for action in self._search(screen, firsts, TRIALS_A_ROW, {*titles} - {name}):
            yield action

    async def _search(
        self,
        screen: str,
        firsts: Sequence[_Attempt],
        trials: int,
        titles: Collection[str],
        *,
        only_finishing: bool = False,
    ) -> AsyncIterator[ActionResult]:
        agenda = Agenda[_Attempt](lambda attempt: attempt.cost)
        seen = [firsts[0].page.sight]
        for first in firsts:
            agenda.add(first)
        for attempt in agenda.at_most(trials):
            with suppress(Unsuitable):
                walk = attempt.page
                for step in attempt.steps:
                    walk = await self._bench.onward(walk, step)
                if plainly_lasting(walk.sight.changes, walk.steps):
                    yield self._result(screen, firsts[0].page, walk)
                    continue
                has_typed = attempt.steps[0].typed is not None
                is_new = not any(map(walk.sight.shows_the_same, seen)) or has_typed
                if walk.sight.route is None or not is_new or attempt.depth == _DEEPEST:
                    continue
                seen.append(walk.sight)
                for cost, steps in self._moves(attempt, walk, titles):
                    key = (str(walk.sight.route), str(steps), has_typed)
                    if (has_typed or not only_finishing or cost <= _DELETES) and (
                        has_typed or cost == _FINISHES or key not in self._tried
                    ):
                        self._tried.add(key)
                        agenda.add(_Attempt(attempt.cost + cost, walk, steps, attempt.depth + 1))

    def _moves(
        self, last: _Attempt, page: Walk, titles: Collection[str]
    ) -> Iterator[tuple[float, tuple[Step, ...]]]:
        cues, fresh = self._bench.cues, new_controls(last.page, page)
        if last.steps[0].typed is not None:
            buttons = [each for each in reversed(page.sight.usable) if not each.field]
            likely = [each for each in buttons if cues.is_a_yes(each)]
            likely += [
                *(each for each in reversed(fresh) if not each.field),
                *filter(is_in_the_corner, buttons),
            ]
            steps = [*dict.fromkeys(each.step for each in likely if each.step and each.step != BACK)][:3]
            yield from ((_FINISHES, (step,)) for step in (*steps, _ENTER))
            return
        if any(each.takes_text for each in fresh):
            yield _FILLS, filling(page, PLAIN_TEXT)
        is_a_menu = path_of(page) == path_of(last.page) and len(fresh) <= _LONGEST_MENU
        named = [each for each in fresh if each.first_words in titles]
        for control in self._offered(fresh):
            assert control.step is not None
            costs = (
                (_FINISHES, is_a_menu and cues.is_a_yes(control)),
                (_DELETES, self._deletes(control)),
                (_OPENS_MORE, matches(cues.opens_more, control.label) or is_in_the_corner(control)),
                (_NAMES_A_RECORD, control in named[-2:]),
                (_IN_A_MENU, is_a_menu),
            )
            yield next((cost for cost, applies in costs if applies), _ANY_OTHER), (control.step,)

    def _offered(self, controls: Sequence[Control]) -> Iterator[Control]:
        return (
            each
            for each in controls
            if not each.takes_text and each.step != BACK and each.id not in self._done
        )

    def _deletes(self, control: Control) -> bool:
        return matches(self._bench.cues.deletes, control.first_line)

    def _result(self, screen: str, start: Walk, done: Walk) -> ActionResult:
        """Its own steps begin with the typing, or else are the last."""
        hops = done.hops[len(start.hops) :]
        own = next((hop for hop in hops if hop.move[0].typed is not None), hops[-1])
        verb = (
            "submit"
            if own.move[0].typed is not None
            else "delete"
            if any(c.after is None for c in done.sight.changes)
            else "use"
        )
        name = unused(f"{screen_name(screen)}.untagged.{verb}", self._ids)
        self._ids.add(name)
        page = page_before(own)
        steps = [*map(RecordedStep.of, done.steps[len(page.steps) :])]
        return ActionResult(
            id=name, node=screen, status="worked", way=page.way, steps=steps, changes=done.sight.changes
        )
