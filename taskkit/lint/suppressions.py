"""Comments that silence a rule on one line, or in a whole file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.lint.comments import Span, comment_spans
from taskkit.lint.registry import named_rule
from taskkit.lint.rule import Rule

# It must follow a comment's mark, so that a sentence about suppressions is not one.
_DIRECTIVE = re.compile(
    r"(?:#|//|\*)[ \t]*taskkit[ \t]*[:：][ \t]*(ignore[\w-]*)(?:[ \t]*\[([^\]\n]*)\])?", re.IGNORECASE
)
_SCOPES = ("ignore", "ignore-file")


@dataclass
class Suppression:
    """One rule named in one comment."""

    file: Path
    line: int
    column: int
    written: str
    """The code or name as it stands there. Empty if the comment is malformed."""
    rule: Rule | None
    target: int | None
    """The line that it covers, or None for the whole file."""
    app: str | None = None
    task: str | None = None
    is_used: bool = False
    was_tried: bool = False
    """Whether its rule ran on this file."""

    def covers(self, code: str, line: int) -> bool:
        return self.rule is not None and self.rule.code == code and self.target in (None, line)


def read_suppressions(file: Path) -> list[Suppression]:
    try:
        text = read_text(file)
    except TaskkitError:
        return []  # whoever needs the file reports it
    if "taskkit" not in text.lower() or not _DIRECTIVE.search(text):
        return []
    return list(_suppressions(file, text))


def _suppressions(file: Path, text: str) -> Iterator[Suppression]:
    spans = comment_spans(text, file.suffix.lower())
    has_code = _lines_with_code(text, spans)
    for start, end in spans:
        for match in _DIRECTIVE.finditer(text, start, end):
            line = text.count("\n", 0, match.start()) + 1
            column = match.start() - text.rfind("\n", 0, match.start())
            scope = match[1].lower()
            below = (number for number in range(line, len(has_code) + 1) if has_code[number - 1])
            target = None if scope == "ignore-file" else next(below, line)
            words = re.findall(r"[^\s,，]+", match[2] or "") if scope in _SCOPES else []
            for word in dict.fromkeys(words or [""]):
                yield Suppression(file, line, column, word, named_rule(word), target)


def _lines_with_code(text: str, spans: list[Span]) -> list[bool]:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], "\n" * text.count("\n", start, end)]
        position = end
    # JSX puts braces around a comment.
    return [line.strip() not in ("", "{}") for line in "".join([*pieces, text[position:]]).split("\n")]
