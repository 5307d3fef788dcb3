"""Text from apps and users stays text in a terminal."""

from __future__ import annotations

import re

# Control characters other than tab and newline, lone surrogates, and marks that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# How the commands begin that GitHub Actions and Azure Pipelines read from a job's output.
_CI_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|#(?=#(?:vso)?\[)", re.MULTILINE)


def plain(text: str) -> str:
    """`text` with everything that a terminal or a CI runner would obey spelled out."""
    return _CI_COMMAND.sub(lambda match: match[0][:-1] + _spelled(match[0][-1]), without_controls(text))


def without_controls(text: str) -> str:
    return _UNSAFE.sub(lambda match: _spelled(match[0]), text)


def _spelled(character: str) -> str:
    return f"\\u{ord(character):04x}"
