"""Episodes from recordings and from the result folders of MobileGym's runner, in one shape."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import read_json
from taskkit.base.jsonlines import JsonLines
from taskkit.base.plurals import counted
from taskkit.episodes.episode_file import RecordedEpisode, episodes_in, is_recording, line_files_in
from taskkit.episodes.outcome import Outcome

_RUNNER_FILE = "results.jsonl"
_INSTANCE = re.compile(r"_i\d+$")


@dataclass(frozen=True)
class Result:
    task: str
    instance: tuple[str, object]
    """Trials of one instance share it."""
    apps: tuple[str, ...]
    difficulty: str
    steps: int
    outcome: Outcome
    file: Path | None = None
    recording: RecordedEpisode | None = None


@dataclass
class Results:
    episodes: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _Execution(BaseModel):
    steps: int = 0
    stop_reason: str | None = None
    error: str | None = None


class _Judge(BaseModel):
    success: bool = False
    clean: bool = True
    progress: float = 0
    issues: list[dict[str, Any]] = []
    judge_error: str | None = None


class _RunnerRow(BaseModel):
    id: str
    apps: list[str] = []
    difficulty: str = ""
    execution: _Execution
    judge: _Judge | None = None


def read_results(paths: Sequence[Path]) -> Results:
    results, unfinished, shortened = Results(), 0, 0
    for file in {file.resolve(): file for path in paths for file in _files_at(path)}.values():
        if not is_recording(file):
            results.episodes += _runner_results(file, results.notes)
            continue
        for episode in episodes_in(file):
            unfinished += episode.end is None
            shortened += bool(episode.end and episode.start.lead_in)
            results.episodes += (
                [_recorded_result(episode, episode.end)] if episode.end and not episode.start.lead_in else []
            )
    if unfinished:
        results.notes.append(f"Left out {counted(unfinished, 'episode')} with no end: given up, or cut off.")
    if shortened:
        results.notes.append(f"Left out {counted(shortened, 'episode')} that began along the solution.")
    return results


def _files_at(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise TaskkitError("there is no such file or folder", file=path, remedy="Check its name.")
    if not path.is_dir():
        yield path
        return
    files = list(line_files_in(path))
    runs = {file.parent for file in files if file.name.lower() == _RUNNER_FILE}
    for file in files:
        # A run's own file already has the lines of its shards.
        is_a_run = file.name.lower() == _RUNNER_FILE and not _is_shard_of(file, runs)
        if is_a_run or is_recording(file):
            yield file


def _is_shard_of(file: Path, runs: set[Path]) -> bool:
    return file.parent.parent.name == "shards" and file.parent.parent.parent in runs


def _recorded_result(episode: RecordedEpisode, end: Outcome) -> Result:
    start = episode.start
    return Result(
        start.task,
        (start.task, start.seed),
        (*start.apps,),
        start.difficulty,
        len(episode.steps),
        end,
        episode.file,
        episode,
    )


def _runner_results(file: Path, notes: list[str]) -> Iterator[Result]:
    lines, seed = JsonLines(file), _sample_seed(file)
    for number, value in lines:
        try:
            row = _RunnerRow.model_validate(value)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
            remedy = "Give recordings, or the results.jsonl of MobileGym's runner."
            raise lines.error(number, f"this is no episode's result ({cause})", remedy) from None
        judge = row.judge or _Judge()
        outcome = Outcome(
            stop_reason=row.execution.stop_reason or "ERROR",
            goal_met=judge.success,
            clean=judge.clean,
            progress=judge.progress,
            checks=judge.issues,
            error=row.execution.error or judge.judge_error,
        )
        task = _INSTANCE.sub("", row.id)
        yield Result(task, (row.id, seed), (*row.apps,), row.difficulty, row.execution.steps, outcome, file)
    if lines.cut_at:
        notes.append(f"{file} was cut off in line {lines.cut_at}, and is read up to there.")


def _sample_seed(results: Path) -> str:
    """Two runs drew the same instance under one id only if they had the same seed."""
    with suppress(TaskkitError, AttributeError):
        if (seed := read_json(results.with_name("meta.json")).get("sample_seed")) is not None:
            return f"seed {seed}"
    return str(results)
