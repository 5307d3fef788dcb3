"""What `run` did. It is kept as `run.json` beside the recordings, which lets a run resume."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, Field

from taskkit.episodes.scoring.scores import Scores


class Played(BaseModel):
    task: str
    seed: int
    success: bool = False
    stop_reason: str = Field(default="ERROR", description="ERROR is never the agent's doing.")
    progress: float = 0
    steps: int = 0
    error: str | None = None
    file: str | None = Field(default=None, description="Its recording, in the run's folder.")
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Run(BaseModel):
    version: Literal[1] = 1
    settings: dict[str, Any] = Field(description="Those that decide what an episode means.")
    episodes: list[Played] = []
    resumed: int = Field(default=0, description="Episodes that an earlier run had played.")
    prompt_tokens: int = 0
    completion_tokens: int = 0
    scores: Scores | None = None
