"""The families in generators/: a code template each, and phrasings per language."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from taskkit.base.errors import unknown_name
from taskkit.base.files import read_text
from taskkit.base.resources import bundled
from taskkit.program.lexicon import Vocabulary

# The order in which `new-task` takes turns.
FAMILIES = ("set_switch", "choose_option", "type_value", "act_on_item", "read_value")

_Model = TypeVar("_Model", bound=BaseModel)


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Phrasings(_Data):
    """`generators/<family>/<language>.toml`"""

    version: Literal[1]
    templates: dict[str, list[str]] = {}
    """Whole sentences, for `new-task`."""
    frames: list[str] = []
    """Sentences around the clauses of goals, for `generate`."""
    hint: str | None = None
    """Shown in an empty text field of the AnswerSheet."""


def family_named(name: str) -> str:
    """A family by its name, or by a word that only its name has, such as `switch`."""
    wanted = name.casefold().replace("-", "_")
    found = [family for family in FAMILIES if wanted in (family, *family.split("_"))]
    if len(found) != 1:
        raise unknown_name("family", name, FAMILIES)
    return found[0]


def code_template(family: str) -> Path:
    return bundled("generators") / family_named(family) / "task.py.in"


@cache
def phrasings(family: str, language: str) -> Phrasings:
    return _read(bundled("generators") / family / f"{language}.toml", Phrasings)


@cache
def vocabulary(language: str) -> Vocabulary:
    return _read(bundled("generators") / f"{language}.toml", Vocabulary)


def _read(file: Path, model: type[_Model]) -> _Model:
    return model.model_validate(tomllib.loads(read_text(file)))
