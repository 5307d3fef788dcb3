"""Where a deed's own steps begin, and the way back to them after other steps."""

from __future__ import annotations

from collections.abc import Sequence

from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.runs import Run
from taskkit.proof.step_roles import Move, moves_of
from taskkit.proof.views import View

MAX_STEPS_BACK = 6
_MAX_TABS = 5
_TAKES_NO_CONTROL = ("back", "home", "open", "enter", "skim", "wait", "swipe", "drag", "pick")


def start_of(deed: Move, run: Run) -> int:
    """The first step that serves only this deed: on its page, or on the one that it returns to."""
    moves = moves_of(run)
    floor = _after_deeds(moves, deed.index)
    following = run.steps[deed.index + 1 : deed.index + 2]
    # The next deed may begin as this one did.
    if alike := [at for at in range(floor, deed.index + 1) if [run.steps[at]] == following]:
        return alike[0]
    after = run.moments[deed.index + 1].route
    start = max((at for at in range(floor, deed.index + 1) if run.moments[at].route == after), default=floor)
    while start > floor and deed.stays and moves[start - 1].stays and not moves[start - 1].only_walks:
        start -= 1
    return start


async def rejoined(
    bench: Bench, steps: Sequence[Step], run: Run, views: Sequence[View], at: int
) -> list[Step] | None:
    """`steps`, and the way on to where the run takes its step `at`, without any of its deeds."""
    trail = range(at, _after_deeds(moves_of(run), at) - 1, -1)
    steps = list(steps)
    for _ in range(MAX_STEPS_BACK):
        here = await bench.see(steps)
        if here.failed:
            return None
        for index in trail:
            if here.route == views[index].route and _can_go_on(
                here, views[index], run.steps[index : index + 1]
            ):
                return [*steps, *run.steps[index:at]]
        steps.append(await step_towards(bench, steps, here, [views[index] for index in trail]))
    return None


async def step_towards(bench: Bench, steps: Sequence[Step], here: View, pages: Sequence[View]) -> Step:
    """Back would leave the app from a tab, so a control that both pages have is tried first."""
    app = pages[0].route.get("app")
    if here.route.get("app") != app:
        return Step("system.open", {"app": app}) if app else Step("system.home")
    if (await bench.see([*steps, back := Step("system.back")])).route.get("app") == app:
        return back
    for control in [each for each in here.page.usable if not each.takes_text][-_MAX_TABS:]:
        there = await bench.see([*steps, control.step]) if control.step else here
        if control.step and any(there.route == page.route and there.rows != here.rows for page in pages):
            return control.step
    return back


def _can_go_on(here: View, usual: View, steps: Sequence[Step]) -> bool:
    takes_one = (step for step in steps if step.id.removeprefix("system.") not in _TAKES_NO_CONTROL)
    return all(here.offers(step) for step in takes_one if usual.offers(step))


def _after_deeds(moves: Sequence[Move], before: int) -> int:
    return max((move.index + 1 for move in moves[:before] if move.is_deed), default=0)
