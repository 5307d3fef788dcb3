"""The linter's settings, from `taskkit.toml` or `pyproject.toml`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from taskkit.base.files import read_text
from taskkit.base.jsonfile import Document, KeyPath
from taskkit.base.tomlfile import parse_toml, toml_line_of
from taskkit.lint.registry import matching_rules, nearest_rules
from taskkit.nav.load import validate_quickly
from taskkit.workspace.apps import app_file

Profile = Literal["default", "mobilegym"]

_PYPROJECT = "pyproject.toml"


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
    value = parse_toml(text, path)
    for key in outer:
        value = value.get(key, {}) if isinstance(value, dict) else {}
    tables = Document(path, value, partial(toml_line_of, text, value, outer))
    for field in ("tool", *(field.alias or name for name, field in Settings.model_fields.items())):
        if field != "version" and isinstance(value, dict) and field in value:
            header = ".".join((*outer, "lint"))
            raise tables.error((field,), "this does not belong here", f"Put the settings under [{header}].")
    table = validate_quickly(tables, _Tables).lint
    if table is None:
        return None
    document = Document(path, table, partial(toml_line_of, text, table, (*outer, "lint")))
    settings = validate_quickly(document, Settings)
    for keys, selector in settings.selectors():
        if not matching_rules(selector):
            raise document.error(keys, f"unknown rule {selector!r}", nearest_rules(selector))
    return settings
