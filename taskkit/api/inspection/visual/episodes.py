"""Recorded episodes: finding them in a workspace, and each as a filmstrip."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from taskkit.api.inspection.visual.filmstrip import Film, Frame
from taskkit.episodes.episode_file import SUFFIX, RecordedEpisode, Sight, StepLine, is_recording
from taskkit.episodes.replay import Divergence, replay_episode
from taskkit.phone.window import as_data_url
from taskkit.workspace.adapters import Judgement
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

_NOT_RECORDINGS = {"node_modules", "dist", "apps", "__pycache__", "site-packages"}


class Rerun(BaseModel):
    screenshots: list[str]
    divergence: Divergence | None


def recordings_below(root: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(root):
        inner[:] = sorted(name for name in inner if name not in _NOT_RECORDINGS and not name.startswith("."))
        files = (Path(folder, name) for name in sorted(names) if name.lower().endswith(SUFFIX))
        yield from (file for file in files if file.is_file() and is_recording(file))


def ending_of(episode: RecordedEpisode) -> str:
    end = episode.end
    return "unfinished" if end is None else "error" if end.error else "passed" if end.success else "failed"


def film_of(episode: RecordedEpisode) -> Film:
    start, end = episode.start, episode.end
    frames = [_frame(episode, start, "Start"), *(_step_frame(episode, step) for step in episode.steps)]
    judged = (
        Judgement(end.goal_met, end.clean, end.progress, end.checks, end.side_effects, end.error)
        if end
        else None
    )
    return Film(
        seed=start.seed,
        instruction=start.instruction,
        params=start.params,
        frames=frames,
        has_solution=True,
        judgement=judged,
    )


def _step_frame(episode: RecordedEpisode, step: StepLine) -> Frame:
    action = step.action or {}
    frame = _frame(episode, step, json.dumps(step.action, ensure_ascii=False) if action else "No action")
    frame.label = " ".join(str(action[key]) for key in ("type", "value") if key in action)
    frame.changes, frame.failure, frame.reward = step.changes, step.invalid, step.reward
    match action.get("point") or action.get("point1"):
        case [int() | float() as x, int() | float() as y] if 0 <= x <= 1000 and 0 <= y <= 1000:
            frame.aimed_at = round(x), round(y)
    return frame


def _frame(episode: RecordedEpisode, sight: Sight, title: str) -> Frame:
    route = {"app": sight.app, "path": sight.route} if sight.app else {}
    return Frame(title=title, screenshot=_picture(episode.file.parent, sight.screenshot), route=route)


def _picture(folder: Path, name: str | None) -> str:
    """A recording may come from anyone, so it names only pictures beside it."""
    try:
        file = (folder / (name or "")).resolve()
        is_own = file.suffix.lower() == ".png" and file.is_relative_to(folder.resolve()) and file.is_file()
        return as_data_url(file.read_bytes()) if is_own else ""
    except (OSError, ValueError):
        return ""


async def rerun(session: Session, task: TaskRef, episode: RecordedEpisode) -> Rerun:
    shots: list[bytes | None] = []
    found = await replay_episode(
        session, (task, episode), False, lambda frame: shots.append(frame.screenshot)
    )
    return Rerun(screenshots=_data_urls(shots), divergence=found)


def _data_urls(shots: Sequence[bytes | None]) -> list[str]:
    return [as_data_url(shot) for shot in shots if shot]
