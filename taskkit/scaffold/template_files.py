"""The files that scaffolds start from. `@@{name}` stands for a value, since JavaScript and YAML use `$`."""

from __future__ import annotations

from pathlib import Path
from string import Template

from taskkit.base.files import read_text

TEMPLATES = Path(__file__).parent / "templates"

Files = dict[str, str]
"""The text of each file, by its path from some folder."""


class _Template(Template):
    delimiter = "@@"


def fill(template: str, /, **values: str) -> str:
    return _Template(read_text(TEMPLATES / f"{template}.in")).substitute(values)
