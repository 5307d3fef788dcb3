"""The linter's settings, from `taskkit.toml` or `pyproject.toml`."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.base.jsonfile import Document, KeyPath
from taskkit.lint.registry import matching_rules, nearest_rules
from taskkit.nav.load import validate_quickly
from taskkit.workspace.apps import app_file

Profile = Literal["default", "mobilegym"]

_PYPROJECT = "pyproject.toml"
_STRING_OR_COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|#.*""")
_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")


class Settings(BaseModel):
    """`[lint]` of `taskkit.toml`, or `[tool.taskkit.lint]` of `pyproject.toml`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    profile: Profile = Field(default="default", description="`mobilegym` turns the conventions on too.")
    select: list[str] | None = Field(
        default=None, description="Run these rules in place of the profile's: codes, prefixes or names."
    )
    extend_select: list[str] = Field(default=[], alias="extend-select", description="Run these rules too.")
    ignore: list[str] = Field(default=[], description="Do not run these rules.")
    exclude: list[str] = Field(default=[], description="Report nothing in these files, folders or globs.")
    per_file_ignores: dict[str, list[str]] = Field(
        default={}, alias="per-file-ignores", description="For a file, folder or glob: the rules to ignore."
    )
    baseline: str | None = Field(
        default=None, min_length=1, description="Give the path of the baseline, from the workspace."
    )

    def selectors(self) -> Iterator[tuple[KeyPath, str]]:
        """Everything that should name a rule, with the keys that lead to it."""
        lists: dict[KeyPath, list[str]] = {
            ("select",): self.select or [],
            ("extend-select",): self.extend_select,
            ("ignore",): self.ignore,
            **{("per-file-ignores", glob): words for glob, words in self.per_file_ignores.items()},
        }
        for keys, words in lists.items():
            yield from (((*keys, index), word) for index, word in enumerate(words))


class _Tables(BaseModel):
    """A whole `taskkit.toml`, or `[tool.taskkit]`."""

    model_config = ConfigDict(extra="forbid")

    version: Literal[1] = 1
    lint: dict[str, Any] | None = None


def find_settings(root: Path) -> Settings:
    """The workspace's settings. `taskkit.toml` comes first, and the two files are not merged."""
    for name in ("taskkit.toml", _PYPROJECT):
        if (path := app_file(root, name)) and (settings := read_settings(path)):
            return settings
    return Settings()


def read_settings(path: Path) -> Settings | None:
    """The settings in this file, if it has any."""
    text = read_text(path)
    outer = ("tool", "taskkit") if path.name.lower() == _PYPROJECT else ()
    if outer and "taskkit" not in text:
        return None
    value = _parse(text, path)
    for key in outer:
        value = value.get(key, {}) if isinstance(value, dict) else {}
    tables = Document(path, value, partial(_line_of, text, value, outer))
    for field in ("tool", *(field.alias or name for name, field in Settings.model_fields.items())):
        if field != "version" and isinstance(value, dict) and field in value:
            header = ".".join((*outer, "lint"))
            raise tables.error((field,), "this does not belong here", f"Put the settings under [{header}].")
    table = validate_quickly(tables, _Tables).lint
    if table is None:
        return None
    document = Document(path, table, partial(_line_of, text, table, (*outer, "lint")))
    settings = validate_quickly(document, Settings)
    for keys, selector in settings.selectors():
        if not matching_rules(selector):
            raise document.error(keys, f"unknown rule {selector!r}", nearest_rules(selector))
    return settings


def _parse(text: str, path: Path) -> Any:
    try:
        # Through JSON, so that a date becomes text, which the schema's errors can show.
        return json.loads(json.dumps(tomllib.loads(text), default=str))
    except tomllib.TOMLDecodeError as error:
        position = _POSITION.search(str(error))
        line = int(position[1]) if position and position[1] else text.rstrip().count("\n") + 1
        message = f"not valid TOML: {_POSITION.sub('', str(error))}"
        remedy = "Check the brackets and commas, and put text in straight quotes."
        raise TaskkitError(message, file=path, line=line, remedy=remedy) from None
    except RecursionError:
        raise TaskkitError("the file is nested too deeply", file=path, remedy="Flatten it.") from None


def _line_of(text: str, table: Any, outer: tuple[str, ...], keys: KeyPath) -> int:
    """tomllib keeps no positions, so look for each key, or item of a list, after the one before it."""
    code = _STRING_OR_COMMENT.sub(lambda match: match[1] or "", text)
    patterns = [_key_pattern(key) for key in outer]
    for key in keys:
        if isinstance(key, int):
            patterns.append(re.escape(str(table[key])))
        else:
            patterns.append(_key_pattern(key))
        table = table[key]
    position = 0
    for pattern in patterns:
        if found := re.compile(pattern, re.MULTILINE).search(code, position):
            position = found.end()
    return code.count("\n", 0, position) + 1


def _key_pattern(key: str) -> str:
    return rf"""(?:^|[\[{{,.])[ \t]*["']?{re.escape(key)}["']?(?=[ \t]*[=.\]])"""
