"""The words for goals, from `generators/goals.<language>.toml`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import Template
from typing import Any, Literal

from inflection import pluralize
from pydantic import BaseModel, ConfigDict

from taskkit.appmodel.bench import Unsuitable
from taskkit.appmodel.format import Words
from taskkit.appmodel.words import Pattern, matches, read_generator
from taskkit.base.errors import TaskkitError
from taskkit.base.names import singular, snake, words
from taskkit.base.templates import escape
from taskkit.workspace.layout import Layout


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Rule(_Data):
    match: str
    say: str


class TextKind(_Data):
    match: str
    values: list[str]


class Vocabulary(_Data):
    """`generators/<language>.toml`: what all families share."""

    version: Literal[1]
    on: str
    off: str
    where: str
    where_on_page: str
    item: str
    item_without_noun: str
    noise: list[str]
    page_noise: list[str]
    state_words: str
    one_way: str
    deeds: list[Rule]
    fields: dict[str, str] = {}
    nouns: dict[str, str] | None = None
    texts: list[TextKind]


class Verb(_Data):
    match: Pattern
    on: list[str]
    off: list[str]


class Creation(_Data):
    match: Pattern
    item: bool = False
    say: list[str]


class FieldWord(_Data):
    match: Pattern
    say: str
    kind: str


class Texts(_Data):
    parts: list[list[str]] = []
    digits: str = ""
    words: list[str] = []
    tagged: list[str] = []
    any_text: bool = False


class GoalWords(_Data):
    version: Literal[1] = 1
    place: str
    pages: str
    quoted: str
    label: str
    that_item: str
    carried: str
    before_noun: Pattern
    comma: str
    last_comma: str
    semicolon: str
    last_semicolon: str
    last_field_comma: str
    list_comma: str
    last_list_comma: str
    ask_text: str
    ask_number: str
    only_text: str
    only_number: str
    largest: str
    smallest: str
    hint: str
    count_label: str
    difference_label: str
    look_alike: str | list[str]
    tagged: str
    confirms: Pattern
    deletes: Pattern
    opens_more: Pattern
    own_page: Pattern
    settings_page: Pattern
    secrets: Pattern
    no_names: Pattern
    begins_with_a_state: Pattern
    field_noise: list[Pattern]
    marks: list[Verb]
    creations: list[Creation]
    fields: list[FieldWord]
    clauses: dict[str, list[str]]
    texts: dict[str, Texts]


class ProgramWords(_Data):
    """`generators/program.<language>.toml`"""

    version: Literal[1] = 1
    yes: str
    no: str
    sentence: str
    filler: str
    adjectives: Pattern
    frames: list[str]
    frames_across_apps: list[str]
    spellings: dict[str, str]
    hints: dict[str, str]
    labels: dict[str, str]
    fields: dict[str, str]
    phrases: dict[str, str]


@dataclass(frozen=True)
class Lexicon:
    """Every phrase that comes back is a template: what goes in as plain text is escaped."""

    words: GoalWords
    vocabulary: Vocabulary
    program: ProgramWords
    of_app: Words
    """They come before the general ones."""

    @classmethod
    def of(cls, layout: Layout, language: str, of_app: Mapping[Any, Words] | None = None) -> Lexicon:
        return cls(
            read_generator(layout, f"goals.{language}.toml", GoalWords),
            read_generator(layout, f"{language}.toml", Vocabulary),
            read_generator(layout, f"program.{language}.toml", ProgramWords),
            (of_app or {}).get(language, Words()),
        )

    def say(self, variant: str, **slots: str) -> list[str]:
        if variant not in self.words.clauses:
            raise Unsuitable(f"the goals file in generators/ has no clause `{variant}`")
        return [fill(clause, **slots) for clause in self.words.clauses[variant]]

    def quoted(self, template: str) -> str:
        return fill(self.words.quoted, text=template)

    def place(self, *pages: str) -> str:
        """Where something is: on a page, or on one inside another."""
        names = [escape(page) for page in pages]
        name = fill(self.words.pages, outer=names[0], inner=names[1]) if len(names) > 1 else "".join(names)
        return fill(self.words.place, page=name) if name else ""

    def where(self, app: str, page: str | None) -> str:
        pattern = self.vocabulary.where_on_page if page else self.vocabulary.where
        return fill(pattern, app=escape(app), page=escape(page or ""))

    def listed(self, phrases: Sequence[str], *, clauses: bool = False) -> str:
        own = self.words
        comma, last = (own.comma, own.last_comma) if clauses else (own.list_comma, own.last_list_comma)
        if clauses and any(comma in phrase for phrase in phrases):
            comma, last = own.semicolon, own.last_semicolon
        return last.join(filter(None, [comma.join(phrases[:-1]), phrases[-1]]))

    def fields(self, phrases: Sequence[str]) -> str:
        """Those of one form."""
        return self.words.last_field_comma.join(
            filter(None, [self.words.comma.join(phrases[:-1]), phrases[-1]])
        )

    def field(self, keys: Sequence[str], label: str = "") -> FieldWord | None:
        """By the last two keys of its path, the last one, or its label."""
        if known := next(filter(None, (self.of_app.fields.get(".".join(keys[-n:])) for n in (2, 1))), None):
            return FieldWord(match="", say=known.say, kind=known.kind)
        clues = [" ".join(words(" ".join(keys[-count:]))) for count in (2, 1)]
        for own in (clues, [label]):
            fitting = (each for each in self.words.fields if any(matches(each.match, clue) for clue in own))
            if found := next(fitting, None):
                return found
        return None

    def verb(self, key: str) -> Verb | None:
        return next((each for each in self.words.marks if matches(each.match, " ".join(words(key)))), None)

    def verb_labelled(self, label: str) -> Verb | None:
        """The label must be the verb and no more: "Show favorites" marks nothing."""
        fitting = (each for each in self.words.marks if re.fullmatch(each.match, label, re.IGNORECASE))
        return next(fitting, None)

    def noun(self, list_name: str) -> str | None:
        """What one record of a list is called, if the language has a word for it."""
        entry = self._entry(list_name)
        return entry and re.sub(self.words.before_noun, "", entry)

    def nouns(self, list_name: str) -> str | None:
        """What several are called."""
        if self.vocabulary.nouns:
            return self.noun(list_name)
        own = self.of_app.nouns.get(snake(list_name))
        return pluralize(own) if own else " ".join(words(list_name))

    def item(self, list_name: str | None, name: str) -> str:
        entry = self._entry(list_name) if list_name else None
        form = self.vocabulary.item if entry else self.vocabulary.item_without_noun
        return fill(entry if entry and "$name" in entry else form, noun=entry or "", name=name)

    def _entry(self, list_name: str) -> str | None:
        if noun := self.of_app.nouns.get(snake(list_name)):
            return noun
        said = words(singular(list_name))
        if self.vocabulary.nouns is None:
            return " ".join(said)
        return self.vocabulary.nouns.get(said[-1]) or self.vocabulary.nouns.get(
            "".join(words(list_name)[-1:])
        )


def fill(pattern: str, **slots: str) -> str:
    try:
        return Template(escape(pattern)).substitute(slots)
    except (KeyError, ValueError):
        known = ", ".join(f"${slot}" for slot in slots)
        raise TaskkitError(
            f"the phrase {pattern!r} in generators/ has a bad slot", remedy=f"Use {known}."
        ) from None
