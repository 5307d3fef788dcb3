"""The error that users see in place of a traceback."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from pathlib import Path


class TaskkitError(Exception):
    """taskkit could not do its job. Commands print it and exit with 2."""

    def __init__(
        self,
        message: str,
        *,
        file: Path | str | None = None,
        line: int | None = None,
        remedy: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line
        self.remedy = remedy

    def __str__(self) -> str:
        place = "".join(f"{part}:" for part in (self.file, self.line) if part is not None)
        text = f"{place} {self.message}" if place else self.message
        return f"{text}\n  {self.remedy}" if self.remedy else text


def nearest(name: str, known: Iterable[str], count: int = 5) -> list[str]:
    """The known names most like `name`, best first, whatever their letter case."""
    wanted = name.casefold()

    def likeness(candidate: str) -> float:
        folded = candidate.casefold()
        ratio = max(
            difflib.SequenceMatcher(None, wanted, part).ratio()
            for part in (folded, folded.rpartition(".")[2])
        )
        return ratio + (0.5 if wanted in folded else 0.0)

    ranked = sorted((-likeness(candidate), candidate) for candidate in set(known))
    close = [candidate for score, candidate in ranked if -score >= 0.6]
    return (close or [candidate for _, candidate in ranked])[:count]


def unknown_name(
    kind: str, name: str, known: Iterable[str], *, file: Path | str | None = None, line: int | None = None
) -> TaskkitError:
    """An error for a name that does not exist, offering the nearest ones that do."""
    names = nearest(name, known)
    remedy = f"Nearest: {', '.join(names)}" if names else f"There is no {kind} here."
    return TaskkitError(f"unknown {kind} {name!r}", file=file, line=line, remedy=remedy)
