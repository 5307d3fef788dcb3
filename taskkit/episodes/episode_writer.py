"""Recording an episode while it is played. Each line is on disk before the next action is taken."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from taskkit.appmodel.crawl.record import StateChange
from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.episodes.episode_file import SUFFIX, EndLine, StartLine, StepLine
from taskkit.episodes.messages import Frame
from taskkit.episodes.rollout import Rollout, Turn
from taskkit.state.diff import Change
from taskkit.state.signatures import digest

MAX_VALUE_CHARACTERS = 4_000

_UNSAFE = re.compile(r"[^\w.-]")


def stored_changes(changes: Sequence[Change]) -> list[StateChange]:
    return [
        StateChange(path=each.path, before=_stored(each.before), after=_stored(each.after))
        for each in changes
    ]


def _stored(value: Any) -> Any:
    length = len(json.dumps(value, ensure_ascii=False))
    return (
        f"(abridged) {length} characters, digest {digest(value)}" if length > MAX_VALUE_CHARACTERS else value
    )


class EpisodeWriter:
    """A file of its own for each episode, so that any number of environments can share a folder."""

    def __init__(self, folder: Path, rollout: Rollout, scale: int, *, screenshots: bool) -> None:
        self._rollout, self._screenshots, self._steps = rollout, screenshots, 0
        start, opening = rollout.start, rollout.opening
        self.file = _new_file(folder, f"{_UNSAFE.sub('_', start.task.id)}-s{start.seed}")
        fields = {"task": start.task.id, "seed": start.seed, **vars(opening), "budget": rollout.budget}
        rules = {"version": start.version, "loop_limit": rollout.rules.loop_limit, "scale": scale}
        self._append(StartLine.model_validate(fields | rules | self._sight(rollout.first)))

    def add(self, turn: Turn, reward: float, reply: str | None = None) -> None:
        self._steps += 1
        sight = self._sight(turn.frame)
        taken = {"action": turn.action, "invalid": turn.invalid, "is_malformed": turn.is_malformed}
        self._append(
            StepLine.model_validate({"step": self._steps, "reward": reward, "reply": reply} | taken | sight)
        )
        if self._rollout.outcome and self._steps == len(self._rollout.turns):
            self._append(EndLine(**vars(self._rollout.outcome)))

    def _sight(self, frame: Frame) -> dict[str, Any]:
        picture = None
        if self._screenshots and frame.screenshot:
            picture = f"{self.file.stem}/{self._steps:03}.png"
            write_atomic(self.file.parent / picture, frame.screenshot)
        return {
            "app": frame.route.get("app", ""),
            "route": frame.route.get("path", ""),
            "screen": frame.screen,
            "progress": frame.judgement.progress,
            "state_hash": frame.state_hash,
            "page_hash": frame.page_hash,
            "changes": stored_changes(frame.changes),
            "screenshot": picture,
        }

    def _append(self, line: BaseModel) -> None:
        fields = line.model_dump(exclude=None if getattr(line, "reply", None) else {"reply"})
        first = {
            key: fields[key] for key in ("kind", "version", "task", "seed", "step", "action") if key in fields
        }
        text = json.dumps(first | fields, ensure_ascii=False)
        try:
            with self.file.open("ab") as stream:
                stream.write(text.encode(errors="backslashreplace") + b"\n")
        except OSError as error:
            raise _cannot_write(self.file, error) from error


def _new_file(folder: Path, stem: str) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number in count():
            file = folder / f"{stem}-{number}{SUFFIX}"
            if not file.with_suffix("").exists() and _claim(file):
                return file
    except OSError as error:
        raise _cannot_write(folder, error) from error
    raise AssertionError


def _claim(file: Path) -> bool:
    try:
        file.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def _cannot_write(path: Path, error: OSError) -> TaskkitError:
    remedy = "Check that the folder is writable and the disk is not full."
    return TaskkitError(f"cannot write the recording: {error.strerror}", file=path, remedy=remedy)
