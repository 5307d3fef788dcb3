"""MobileGym's levels of difficulty: how many actions each stands for, and how many it allows."""

from __future__ import annotations

from typing import Literal

Difficulty = Literal["L1", "L2", "L3", "L4"]

BUDGETS = {"L1": 15, "L2": 30, "L3": 45, "L4": 60}


def difficulty_of(actions: int) -> Difficulty:
    """The level of a task that takes an agent so many actions."""
    return "L1" if actions <= 4 else "L2" if actions <= 10 else "L3" if actions <= 20 else "L4"
