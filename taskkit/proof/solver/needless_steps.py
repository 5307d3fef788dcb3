"""Leaving out the steps that a solution does not need."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterator, Sequence

from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.solver.trail import Move, Trail
from taskkit.proof.views import View

MAX_TRIALS = 16


async def shortened(bench: Bench, trail: Trail, passes: Callable[[View], Awaitable[bool]]) -> list[Step]:
    hops = trail.hops[1:]
    limit = bench.trials + MAX_TRIALS
    for detour in _detours(trail):
        rest = [hop for hop in hops if hop not in detour]
        if len(rest) + len(detour) == len(hops) and bench.trials < limit:
            steps = [step for hop in rest for step in hop.move.steps]
            if steps and await passes(await bench.see(steps)):
                hops = rest
    return [step for hop in hops for step in hop.move.steps]


async def walked(bench: Bench, steps: Sequence[Step]) -> Trail | None:
    """The trail of these steps, if they can be taken."""
    trail = Trail(await bench.see([]))
    for step in steps:
        trail = Trail(await bench.see([*trail.steps, step]), Move((step,)), trail)
        if trail.view.failed:
            return None
    return trail


def _detours(trail: Trail) -> Iterator[list[Trail]]:
    """Runs of moves that gained nothing and that the next move may not need, the longest first."""
    hops = trail.hops
    for length in range(len(hops) - 2, 0, -1):
        for first in range(1, len(hops) - length):
            before, run, following = hops[first - 1], hops[first : first + length], hops[first + length]
            if any(hop.gained for hop in run):
                continue
            is_loop = before.view.route == run[-1].view.route
            if (is_loop and (length == 1 or _offers(before, following))) or _offers(
                before, following, tagged=True
            ):
                yield run


def _offers(page: Trail, hop: Trail, *, tagged: bool = False) -> bool:
    """Whether the page may have the control that the hop took."""
    step, controls = hop.move.steps[0], page.view.controls
    if "text" in step.params and step.id == "system.tap":
        return any(c.step == step or step.params["text"] in c.lines for c in controls)
    if step.id.startswith("system."):
        return not tagged or step.id == "system.open"
    return any(control.id == step.id for control in controls)
