"""Setting a slider that has no tag: the check's own number tells which way to go."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterator, Sequence

from taskkit.phone.bridge import SCREEN_WIDTH
from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.solver.progress import Check, shortfall
from taskkit.proof.solver.trail import Trail
from taskkit.proof.views import View

_MOST_LETTERS = 6
_NARROWEST = 4


def touches_of_tracks(page: Sequence[Control]) -> Iterator[Step]:
    return (_touch(each, sum(_ends(each)) // 2) for each in page if _is_a_track(each))


async def slid(
    bench: Bench, checks: Callable[[View], Awaitable[dict[str, Check]]], trail: Trail
) -> Step | None:
    """In place of the trail's last step, which touched a track: the touch that just meets a check."""
    assert trail.origin is not None
    before, page = trail.origin, trail.origin.view.controls
    tracks = dict(zip(map(str, touches_of_tracks(page)), filter(_is_a_track, page), strict=True))
    if (track := tracks.get(str(trail.steps[-1]))) is None:
        return None
    old, new = await checks(before.view), await checks(trail.view)
    moved = (name for name, own in old.items() if shortfall(own) and new.get(name, own) != own)
    if (name := next(moved, None)) is None:
        return None
    (low, high), found = _ends(track), None
    while high - low > _NARROWEST:
        step = _touch(track, middle := (low + high) // 2)
        check = (await checks(await bench.see([*before.steps, step]))).get(name, {})
        if (short := shortfall(check)) is None:
            break
        found = step if check["passed"] else found
        if not short:
            break
        low, high = (middle, high) if short > 0 else (low, middle)
    return found


def _is_a_track(control: Control) -> bool:
    is_wide = control.box.width > max(SCREEN_WIDTH / 3, 3 * control.box.height)
    is_bare = control.kind == "untagged" and len("".join(control.lines)) <= _MOST_LETTERS
    is_bare = is_bare and all(sum(map(str.isalpha, each)) <= 1 for each in control.lines)  # no row of a menu
    return is_wide and is_bare and control.point is not None


def _ends(track: Control) -> tuple[int, int]:
    """Of an agent's 1000."""
    left, right = (round(1000 * x / SCREEN_WIDTH) for x in (track.box.x, track.box.x + track.box.width))
    return max(left, 0), min(right, 1000)


def _touch(track: Control, x: int) -> Step:
    assert track.point is not None
    return Step("system.tap", {"point": [x, track.point[1]]})
