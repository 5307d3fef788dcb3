"""`generators/patterns.toml`, and `generators/lists/<app>.toml`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from taskkit.appmodel.words import Pattern, matches
from taskkit.base.names import words

PATTERNS_FILE = "patterns.toml"


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Rule(_Data):
    """What a list or a field of such a name is, and how to speak of it."""

    match: Pattern
    traits: list[str] = []
    en: dict[str, str | list[str]] = {}
    zh: dict[str, str | list[str]] = {}


class Sink(_Data):
    match: Pattern = Field(description="Of the list that the operation adds to.")
    takes: dict[str, str] = Field(
        description="The type of each argument, by the name that parts have for it."
    )
    records: Pattern = Field("", description="Of the list that a record is taken from.")


class Part(_Data):
    """A few lines of a program, with their words."""

    role: str
    name: str = Field(pattern=r"^[A-Za-z]*$", description="Its share of the class's name.")
    needs: list[str] = Field([], description="Traits that earlier parts gave, or things that the apps offer.")
    unless: list[str] = Field([], description="Traits that rule it out. `a+b` does so only if both hold.")
    gives: list[str] = []
    lines: list[str]
    values: dict[str, str] = Field({}, description="The code of what it finds out, by the label of each.")
    en: dict[str, list[str]] = Field(
        {}, description="Its `clause`, a `joint` before that, and slots for later parts."
    )
    zh: dict[str, list[str]] = {}

    def goes_with(self, traits: frozenset[str]) -> bool:
        return not any({*each.split("+")} <= traits for each in self.unless)


class StatedList(_Data):
    """A list that a task can be about, though no page of the app's model shows it."""

    name: str = Field(pattern=r"^[A-Za-z]+$", description="Its share of the class's name.")
    like: str = Field(description="The path of a list of the model that has such records.")
    lines: list[str] = Field([], description="Of a program: what to pick, and where to look.")
    all: str = Field(description="The code that gives the records.")
    shows: list[str] = Field(description="The keys of a record that the user can see.")
    traits: list[str] = []
    code: dict[str, str] = Field({}, description="Further slots. `$it` stands for a record.")
    en: dict[str, str | list[str]] = Field({}, description="Its `noun`, and other slots.")
    zh: dict[str, str | list[str]] = {}


class StatedLists(_Data):
    version: Literal[1] = 1
    lists: list[StatedList]


class Joints(_Data):
    middle: list[str] = Field(min_length=1)
    last: list[str] = Field(min_length=1)


class Rewriting(_Data):
    match: Pattern
    say: str


class Patterns(_Data):
    version: Literal[1] = 1
    words: dict[str, dict[str, str]]
    joints: dict[str, Joints]
    grammar: dict[str, list[Rewriting]] = {}
    lists: list[Rule]
    measures: list[Rule]
    groups: list[Rule]
    flags: list[Rule]
    references: list[Rule]
    deeds: list[Rule]
    sinks: dict[str, Sink]
    parts: list[Part]

    def in_good_grammar(self, clause: str, language: str) -> str:
        for rule in self.grammar.get(language, ()):
            clause = re.sub(rule.match, rule.say, clause)
        return clause


@dataclass(frozen=True)
class Meaning:
    """What all the rules that fit a name say. An earlier rule's word stands."""

    traits: frozenset[str]
    words: dict[str, str]
    choices: dict[str, list[str]]
    is_known: bool
    """A rule fits that does not fit every name."""

    @classmethod
    def of(cls, rules: Sequence[Rule], name: str, language: str, *others: str) -> Meaning:
        clues = [" ".join(words(name)), *others]
        fitting = [each for each in rules if not each.match or any(matches(each.match, own) for own in clues)]
        said = {key: own for each in reversed(fitting) for key, own in getattr(each, language).items()}
        return cls(
            frozenset(trait for each in fitting for trait in each.traits),
            {key: own for key, own in said.items() if isinstance(own, str)},
            {key: own for key, own in said.items() if isinstance(own, list)},
            any(each.match for each in fitting),
        )
