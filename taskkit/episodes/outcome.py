"""How an episode ended, by MobileGym's definitions, and the reward for that."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

SUBMITTED = "answer_sheet.submitted"

_TRUNCATED = ("MAX_STEPS", "REPETITIVE_LOOP")
_FINISHED = ("COMPLETE", "ABORT", "FORMAT_ERROR")


class Outcome(BaseModel):
    stop_reason: str = Field(
        description="COMPLETE, ABORT, MAX_STEPS, REPETITIVE_LOOP, FORMAT_ERROR or ERROR."
    )
    goal_met: bool = False
    clean: bool = True
    progress: float = 0.0
    checks: list[dict[str, Any]] = []
    side_effects: list[dict[str, Any]] = []
    error: str | None = Field(default=None, description="Of the judge or the phone; never the agent's doing.")

    @property
    def success(self) -> bool:
        return self.stop_reason == "COMPLETE" and self.goal_met and self.clean

    @property
    def is_finished(self) -> bool:
        """Whether the agent ended it, and no limit or error."""
        return self.stop_reason in _FINISHED

    @property
    def false_complete(self) -> bool:
        return self.stop_reason == "COMPLETE" and not self.success and not self.error

    @property
    def overdue(self) -> bool:
        return self.stop_reason in _TRUNCATED and self.goal_met and not self.error

    def dense_reward(self) -> float:
        met = self.goal_met and not self.error
        discounts = (
            (0.8, met and not self.clean),
            (0.5, met and self.stop_reason == "ABORT"),
            (0.5, self.overdue),
            (0.8, self.is_finished and not met and not self.error),
        )
        reward = earned_progress(self.checks, self.progress)
        for factor, applies in discounts:
            reward *= factor if applies else 1
        return reward


def earned_progress(checks: Sequence[Mapping[str, Any]], progress: float) -> float:
    """To hand in a wrong sheet is no progress."""
    others = [check for check in checks if check.get("field") != SUBMITTED]
    is_handed_in = any(check.get("actual") is True for check in checks if check.get("field") == SUBMITTED)
    answers = (check for check in others if str(check.get("field", "")).startswith("answer_sheet."))
    if is_handed_in and not all(check.get("passed") for check in answers):
        return sum(bool(check.get("passed")) for check in others) / len(others)
    return progress
