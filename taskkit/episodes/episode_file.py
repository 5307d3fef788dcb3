"""The lines of a recorded episode, and reading them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, RootModel, ValidationError

from taskkit.appmodel.crawl.record import StateChange
from taskkit.base.errors import TaskkitError
from taskkit.base.jsonlines import JsonLines
from taskkit.episodes.messages import VERSION
from taskkit.episodes.outcome import Outcome

SUFFIX = ".jsonl"


class Sight(BaseModel):
    """The phone at one moment."""

    app: str = Field(description="Empty on the home screen.")
    route: str
    screen: str = Field(default="", description="The declared screen that the route is.")
    progress: float = Field(default=0, description="The share of the judge's checks that pass.")
    state_hash: str = Field(description="Of the route and of all state that a judge sees.")
    page_hash: str = Field(description="Of the page's text and entries, its scrolling and the keyboard.")
    changes: list[StateChange] = Field(default=[], description="By this step; in the first line, by set-up.")
    screenshot: str | None = Field(default=None, description="Relative to the recording's folder.")


class StartLine(Sight):
    kind: Literal["episode"] = "episode"
    version: Literal[1, 2] = Field(
        default=1, description="In version 1, the phone's clock stood still, and its locale was zh-CN."
    )
    task: str
    seed: int
    instruction: str
    params: dict[str, Any] = {}
    apps: list[str] = []
    difficulty: str = ""
    budget: int = Field(ge=1)
    loop_limit: int = 0
    scale: Literal[1, 2, 3] = 1
    lead_in: list[dict[str, Any]] = Field(default=[], description="Actions taken before the agent began.")


class StepLine(Sight):
    kind: Literal["step"] = "step"
    step: int = Field(description="Counted from 1.")
    action: dict[str, Any] | None = Field(description="By coordinates. Null if it could not be read.")
    invalid: str | None = Field(default=None, description="Why nothing was done.")
    is_malformed: bool = Field(default=False, description="The action ended the episode with FORMAT_ERROR.")
    reward: float
    reply: str | None = Field(default=None, description="The model's, if `run` played the episode.")


class EndLine(Outcome):
    kind: Literal["end"] = "end"


class Line(RootModel[Annotated[StartLine | StepLine | EndLine, Field(discriminator="kind")]]):
    """One line of a recorded episode."""


@dataclass
class RecordedEpisode:
    """`end` is None if the episode was given up, or its file cut off."""

    file: Path
    line: int
    start: StartLine
    steps: list[StepLine] = field(default_factory=list)
    end: EndLine | None = None


def episodes_in(file: Path) -> list[RecordedEpisode]:
    """Up to the last whole line. Files that were joined hold several episodes."""
    lines, episodes = JsonLines(file), list[RecordedEpisode]()
    for number, value in lines:
        line = _read_line(lines, number, value)
        if isinstance(line, StartLine):
            episodes.append(RecordedEpisode(file, number, line))
        elif not episodes or episodes[-1].end:
            raise lines.error(number, "this line belongs to no episode", 'Put its "episode" line before it.')
        elif isinstance(line, EndLine):
            episodes[-1].end = line
        else:
            episodes[-1].steps.append(line)
    return episodes


def _read_line(lines: JsonLines, number: int, value: dict[str, Any]) -> StartLine | StepLine | EndLine:
    if isinstance(version := value.get("version"), int) and version > VERSION:
        message = f"the file has format version {version}, and this taskkit reads up to version {VERSION}"
        raise lines.error(number, message, "Upgrade taskkit.")
    if value.get("kind") not in ("episode", "step", "end"):
        raise lines.error(number, "this is no recorded episode", "Give a file that `record=` wrote.")
    try:
        return Line.model_validate(value).root
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"][1:]))
        raise lines.error(
            number, f"{place}: {fault['msg']}", "Correct the line, or remove the episode."
        ) from None


def is_recording(file: Path) -> bool:
    """By its first line. A folder of recordings may hold other JSON Lines too."""
    try:
        return next((value.get("kind") == "episode" for _, value in JsonLines(file)), False)
    except TaskkitError:
        with file.open("rb") as stream:
            return b'"kind"' in stream.read(64)  # damaged, which reading it will explain


def line_files_in(folder: Path) -> Iterator[Path]:
    files = (file for file in sorted(folder.rglob("*")) if file.suffix.lower() == SUFFIX and file.is_file())
    return (
        file for file in files if not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )


def recordings_at(path: Path) -> list[Path]:
    if not path.exists():
        raise TaskkitError("there is no such file or folder", file=path, remedy="Check its name.")
    return [file for file in line_files_in(path) if is_recording(file)] if path.is_dir() else [path]


def read_episodes(*paths: Path | str) -> list[RecordedEpisode]:
    """The episodes in these recordings, and in those below these folders."""
    files = {file.resolve(): file for path in paths for file in recordings_at(Path(path))}
    return [episode for file in files.values() for episode in episodes_in(file)]
