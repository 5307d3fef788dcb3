"""A figure beside its target, in the one form that `python -m benchmarks` gathers."""

from __future__ import annotations

MARKS = ("met     ", "MISSED  ")


def at_least(target: float, what: str, figure: float) -> bool:
    return _shown(figure >= target, what, figure, f"at least {target:g}")


def at_most(target: float, what: str, figure: float) -> bool:
    return _shown(figure <= target, what, figure, f"at most {target:g}")


def _shown(is_met: bool, what: str, figure: float, target: str) -> bool:
    print(f"{MARKS[not is_met]}{what:<68} {figure:8.2f}  {target}", flush=True)
    return is_met
