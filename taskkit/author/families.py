"""The families of tasks: the bundled folders of generators/, and the workspace's own."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from string import Template
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from taskkit.appmodel.format import AppModel
from taskkit.appmodel.words import Pattern, generator_file, generator_folders, read_generator
from taskkit.author.fragments.fragment import Fragment, Kind
from taskkit.author.patterns.format import PATTERNS_FILE, Part, Patterns, StatedList, StatedLists
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.jsonfile import Model
from taskkit.base.templates import escape
from taskkit.base.tomlfile import read_toml
from taskkit.workspace.layout import Layout

FAMILY_FILE = "family.toml"
FEWEST_PHRASINGS = 3

Shape = Literal["single", "together", "condition", "handover", "act_then_ask", "pattern"]

_DEEDS = {"switch", "option", "text", "mark", "create", "edit", "delete"}
# The kinds that each shape can take in each place. The last place of `together` may repeat.
_PLACES: dict[Shape, Sequence[set[str] | None]] = {
    "single": [None],
    "together": [_DEEDS, _DEEDS],
    "condition": [{"switch", "read"}, _DEEDS, _DEEDS],
    "handover": [{"read"}, {"create", "edit", "text"}],
    "act_then_ask": [{"create", "delete"}, {"count"}],
    "pattern": [],
}


class Phrasings(BaseModel):
    """`generators/<family>/<language>.toml`"""

    model_config = ConfigDict(extra="forbid")

    version: Literal[1]
    frames: list[str] = []
    """Sentences around the clauses of goals."""

    @model_validator(mode="before")
    @classmethod
    def _without_unused_keys(cls, data: Any) -> Any:
        """A copy of a bundled file of version 1 may have these."""
        return {key: value for key, value in data.items() if key not in ("templates", "hint")}


class Wanted(BaseModel):
    """Which goals may take one place of a task."""

    model_config = ConfigDict(extra="forbid")

    kinds: list[Kind] = Field(min_length=1)
    match: Pattern = Field(
        "", description="Searched for in the goal's state paths, action ids, words and name."
    )
    optional: bool = Field(False, description="In `together`, taken only while a task is short of `actions`.")
    beside: bool = Field(False, description="It is about the first goal's record, or else on its page.")

    def takes(self, goal: Fragment) -> bool:
        texts = [
            *(path for mark in goal.marks for path in mark.paths),
            *goal.actions,
            *goal.clauses[:1],
            goal.stem,
        ]
        return goal.kind in self.kinds and any(re.search(self.match, text, re.IGNORECASE) for text in texts)


class Recipe(BaseModel):
    """A family's `family.toml`."""

    model_config = ConfigDict(extra="forbid")

    version: Literal[1] = 1
    about: str = ""
    shape: Shape = "single"
    goals: list[Wanted] = Field([], max_length=6)
    patterns: list[list[str]] = Field([], description="For the shape `pattern`: the roles of a task's parts.")
    parts: list[Part] = Field([], description="Its own, beside those of generators/patterns.toml.")
    best_guess: float | None = Field(
        None, gt=0, le=1, description="A task is left out if one fixed guess passes more of its seeds."
    )
    per_app: int | None = Field(None, ge=1, description="The most tasks for one app.")
    actions: list[int] = Field([0], min_length=1, description="How long its tasks aim to be, in turn.")
    share: float = Field(0.22, gt=0, le=1, description="The most of a run that takes every family.")

    @model_validator(mode="after")
    def _goals_fit_the_shape(self) -> Self:
        if (self.shape == "pattern") != bool(self.patterns):
            raise ValueError("`patterns` goes with the shape pattern, and with no other")
        places = list(_PLACES[self.shape])
        places += places[-1:] * (len(self.goals) - len(places)) if self.shape == "together" else []
        if len(places) != len(self.goals):
            raise ValueError(f"the shape {self.shape} takes {len(places)} [[goals]], not {len(self.goals)}")
        for number, (wanted, kinds) in enumerate(zip(self.goals, places, strict=True), start=1):
            if kinds and (strays := set(wanted.kinds) - kinds):
                raise ValueError(f"goal {number} cannot be {min(strays)}, only {', '.join(sorted(kinds))}")
        return self


class Library:
    """The data files of generators/."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._folders = generator_folders(layout)

    def find(self, name: str) -> Path | None:
        return generator_file(self._layout, name)

    def read(self, name: str, model: type[Model]) -> Model:
        return read_generator(self._layout, name, model)

    @cached_property
    def patterns(self) -> Patterns:
        return self.read(PATTERNS_FILE, Patterns)

    def lists_of(self, model: AppModel) -> list[StatedList]:
        """A bundled one that the app lacks is passed over, since a fork may differ."""
        if (file := self.find(name := f"lists/{model.app}.toml")) is None:
            return []
        stated, known = self.read(name, StatedLists).lists, [each.path for each in model.collections]
        for at, each in enumerate(stated if file.is_relative_to(self._folders[0]) else ()):
            if each.like not in known:
                message, remedy = f"{model.app} has no list {each.like}", "`taskkit model` shows its lists."
                raise read_toml(file).error(("lists", at, "like"), message, remedy)
        return stated

    def families(self, wanted: Sequence[str] = ()) -> list[Family]:
        """Those that are named, by their name or a word that only it has; with no name, all."""
        names_here = {each.name for folder in self._folders for each in folder.glob("*/")}
        known = sorted(name for name in names_here if self.find(f"{name}/{FAMILY_FILE}"))
        names = dict.fromkeys(family_named(name, known) for name in wanted) or known
        return [Family(name, self.read(f"{name}/{FAMILY_FILE}", Recipe), self) for name in sorted(names)]


@dataclass(frozen=True)
class Family:
    name: str
    recipe: Recipe
    library: Library

    @property
    def code_template(self) -> Path | None:
        return self.library.find(f"{self.name}/task.py.in")

    def frames(self, language: str) -> Frames | None:
        """None if the family does not speak the language."""
        name = f"{self.name}/{language}.toml"
        file = self.library.find(name)
        grammar = partial(self.library.patterns.in_good_grammar, language=language)
        return Frames(file, self.library.read(name, Phrasings).frames, grammar) if file else None


@dataclass(frozen=True)
class Frames:
    file: Path
    sentences: list[str]
    in_good_grammar: Callable[[str], str]

    def __post_init__(self) -> None:
        if len(set(self.sentences)) < FEWEST_PHRASINGS:
            raise self._error("frames", f"a family needs {FEWEST_PHRASINGS} different frames", "Add more.")

    def filled(self, number: int, slots: Mapping[str, str]) -> str:
        sentence = self.sentences[number]
        try:
            return self.in_good_grammar(Template(escape(sentence)).substitute(slots).strip())
        except (KeyError, ValueError) as error:
            fault = f"the unknown slot ${error.args[0]}" if isinstance(error, KeyError) else "a lone $"
            known = ", ".join(f"${slot}" for slot in sorted(slots))
            remedy = f"Use {known}, and write $$ for a dollar sign."
            raise self._error(number, f"the frame {sentence!r} has {fault}", remedy) from None

    def _error(self, place: str | int, message: str, remedy: str) -> TaskkitError:
        document = read_toml(self.file)
        keys = ("frames", place) if isinstance(place, int) else ("frames",) if self.sentences else ()
        return document.error(keys, message, remedy)


def family_named(name: str, known: Sequence[str]) -> str:
    """By its name, or by a word that only its name has, such as `switch`."""
    wanted = name.casefold().replace("-", "_")
    found = [each for each in known if each.casefold() == wanted]
    found = found or [each for each in known if wanted in each.split("_")]
    if len(found) != 1:
        raise unknown_name("family", name, known)
    return found[0]
