"""JSON Lines, as a run that was killed or an editor may have left them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.base.files import MAX_FILE_BYTES, encoding_of
from taskkit.base.jsonfile import parse_document

_UNDECODED = re.compile("[\0\ufffd]")


class JsonLines:
    """Gives each object with its line. Blank lines and comments are passed over."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cut_at: int | None = None
        """The last line, if it was left half written."""

    def __iter__(self) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(self._lines(), start=1):
            if not line.strip() or line.lstrip().startswith(("//", "#")):
                continue
            try:
                value = self._parsed(line)
            except TaskkitError as error:
                if line.endswith("\n") or not line.lstrip().startswith("{"):
                    raise self.error(number, error.message, error.remedy) from None
                self.cut_at = number
                return
            if not isinstance(value, dict):
                raise self.error(number, "the line is no JSON object", "Write one object on each line.")
            yield number, value

    def error(self, line: int, message: str, remedy: str | None) -> TaskkitError:
        return TaskkitError(message, file=self.path, line=line, remedy=remedy)

    def _parsed(self, line: str) -> Any:
        try:
            return json.loads(line)
        except (ValueError, RecursionError):
            if _UNDECODED.search(line):
                raise TaskkitError("the file is not UTF-8 text", remedy="Save it as UTF-8.") from None
            return parse_document(line.rstrip().removesuffix(","), self.path).value

    def _lines(self) -> Iterator[str]:
        try:
            with self.path.open("rb") as raw:
                encoding = encoding_of(raw.read(4))
            # A cut may fall inside a character.
            with self.path.open(encoding=encoding, errors="replace") as stream:
                while line := stream.readline(MAX_FILE_BYTES + 1):
                    if len(line) > MAX_FILE_BYTES:
                        message = f"a line is longer than the limit of {MAX_FILE_BYTES >> 20} MiB"
                        raise TaskkitError(message, file=self.path, remedy="Write one object on each line.")
                    yield line.removeprefix("\ufeff")
        except OSError as error:
            remedy = "Check its name and permissions."
            raise TaskkitError(
                f"cannot read the file: {error.strerror}", file=self.path, remedy=remedy
            ) from error
