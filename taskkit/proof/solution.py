"""The steps that are meant to solve a task, wherever they come from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.proof.report import Origin

Look = Callable[[], dict[str, Any]]


class Unsolved(Exception):
    """A generator has no steps for this instance of the task. That is no fault of the task."""


@dataclass(frozen=True)
class Solution:
    """Steps are in MobileGym's shape, with `{param}` still to fill. A generator comes before the paths."""

    origin: Origin
    paths: Sequence[Any] = ()
    generator: Callable[[Any, Look], Iterable[object]] | None = None
    """Called with the task's instance and `look`."""


def own_solution(task: Any) -> Solution | None:
    generates = callable(getattr(task, "solution", None))
    if not (generates or task.optimal_paths):
        return None
    return Solution("own", task.optimal_paths or (), _own_generator if generates else None)


def _own_generator(task: Any, look: Look) -> Iterable[object]:
    steps: Iterable[object] = task.solution(look)
    return steps
