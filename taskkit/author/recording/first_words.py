"""A first name and instruction for a recorded task. A person is expected to improve them."""

from __future__ import annotations

import tomllib
from collections.abc import Collection, Sequence
from functools import cache
from itertools import count
from string import Template
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from taskkit.appmodel.facts import moment_of
from taskkit.author.recording.draft import Effect, Value
from taskkit.author.recording.selection import Selection
from taskkit.author.recording.stored_values import with_placeholders
from taskkit.base.files import read_text
from taskkit.base.names import pascal, singular, words
from taskkit.base.resources import bundled
from taskkit.base.templates import escape, placeholder
from taskkit.program.lexicon import Vocabulary
from taskkit.state.paths import Key, parse

_VERBS = {
    "created": "create",
    "removed": "delete",
    "joined": "add",
    "left": "remove",
    "page": "open",
    "answer": "read",
}


class _Phrases(BaseModel):
    """`generators/recorded.<language>.toml`"""

    model_config = ConfigDict(extra="forbid")

    version: Literal[1]
    sentences: list[str]
    then: str
    comma: str
    last_comma: str
    of_item: str
    switch: str
    value: str
    created: str
    created_with: str
    field: str
    removed: str
    joined: str
    left: str
    page: str
    answer: str


@cache
def _bundled(name: str) -> dict[str, Any]:
    return tomllib.loads(read_text(bundled("generators") / f"{name}.toml"))


def _phrases(language: str) -> _Phrases:
    return _Phrases.model_validate(_bundled(f"recorded.{language}"))


def suggested_templates(selection: Selection) -> list[str]:
    recording = selection.recording
    phrases = _phrases(recording.language)
    clauses = phrases.then.join(dict.fromkeys(_Clause(selection, goal).text() for goal in _deeds(selection)))
    app = escape(_listed(phrases, recording.app_names))
    return [Template(sentence).substitute(app=app, clauses=clauses) for sentence in phrases.sentences]


def suggested_name(selection: Selection, taken: Collection[str]) -> str:
    goal = _deeds(selection)[0]
    topic = _noun(goal) if goal.kind in ("created", "removed") else _key(goal)
    if goal.kind == "page":
        ids = {str(value.recorded.given) for value in selection.recording.values}
        topic = (
            " ".join(part for part in goal.after.partition("?")[0].split("/") if part not in ids) or "page"
        )
    stem = pascal(_VERBS.get(goal.kind, "set"), *(word for word in words(topic) if word != "is"))
    folded = {name.casefold() for name in taken}
    names = (f"{stem}{number if number > 1 else ''}" for number in count(1))
    return next(name for name in names if name.casefold() not in folded)


def _deeds(selection: Selection) -> list[Effect]:
    return sorted((goal for goal in selection.goals if goal.kind != "field"), key=lambda goal: goal.step or 0)


def _key(goal: Effect) -> str:
    place = parse(goal.path)[: -1 if goal.kind in ("created", "removed") else None]
    return next((part.name for part in reversed(place) if isinstance(part, Key)), "")


def _noun(goal: Effect) -> str:
    return singular(_key(goal))


class _Clause:
    def __init__(self, selection: Selection, goal: Effect) -> None:
        self._selection = selection
        self._goal = goal
        self._phrases = _phrases(selection.recording.language)
        self._words = Vocabulary.model_validate(_bundled(selection.recording.language))

    def text(self) -> str:
        goal, phrases, items = self._goal, self._phrases, self._items()
        label = escape(goal.label)
        if goal.kind == "page":
            return _fill(phrases.page, page=items[-1] if items else f"“{label}”")
        if goal.kind == "answer":
            return _fill(phrases.answer, label=label, of=self._of(items))
        if goal.kind in ("removed", "joined", "left"):
            plain = _noun(goal) if goal.kind == "removed" else str(goal.after or goal.before)
            item = items.pop() if items else f"“{escape(plain)}”"
            return _fill(getattr(phrases, goal.kind), item=item, label=label, of=self._of(items))
        if goal.kind == "value":
            form = phrases.switch if isinstance(goal.after, bool) else phrases.value
            return _fill(form, label=label, value=self._said(goal), of=self._of(items))
        named = (field for field in self._selection.fields_of(goal) if not self._goes_unsaid(field))
        fields = [_fill(phrases.field, label=escape(each.label), value=self._said(each)) for each in named]
        if items and not fields:  # as a line of a cart, it only stands for the item
            return _fill(phrases.joined, item=items.pop(), label=label, of=self._of(items))
        form = phrases.created_with if fields else phrases.created
        noun = self._noun_word(_noun(goal))
        return _fill(form, noun=noun, fields=_listed(phrases, fields), of=self._of(items))

    def _of(self, items: list[str]) -> str:
        return "".join(_fill(self._phrases.of_item, item=item) for item in items)

    def _goes_unsaid(self, field: Effect) -> bool:
        known = [value.recorded for value in self._all_values(field) if value.kind == "item"]
        return field.is_default or any(field.after in (item.given, item.label) for item in known)

    def _all_values(self, effect: Effect) -> list[Value]:
        return [value for value in self._selection.recording.values if effect.path in value.effects]

    def _varies(self, value: Value) -> bool:
        return any(value.name == parameter.name for parameter in self._selection.parameters)

    def _items(self) -> list[str]:
        """Fixed ones too: the instruction must say which item is meant."""
        effects = [self._goal, *self._selection.fields_of(self._goal)]
        items = {v.name: v for effect in effects for v in self._all_values(effect) if v.kind == "item"}
        return [self._item(item) for item in items.values()]

    def _item(self, item: Value) -> str:
        name = placeholder(item.name) if self._varies(item) else escape(item.recorded.label)
        noun = self._noun_word(item.noun) if item.noun else ""
        form = noun if "$name" in noun else self._words.item if noun else self._words.item_without_noun
        return _fill(form, noun=noun, name=name)

    def _noun_word(self, noun: str) -> str:
        said = words(noun) or [noun]
        return (self._words.nouns or {}).get(said[-1], " ".join(said))

    def _said(self, effect: Effect) -> str:
        values = [value for value in self._all_values(effect) if value.kind != "item"]
        if chosen := next((value for value in values if value.kind != "text"), None):
            return placeholder(chosen.name) if self._varies(chosen) else escape(chosen.recorded.label)
        if isinstance(effect.after, bool):
            is_on = effect.after if effect.is_on is None else effect.is_on
            return self._words.on if is_on else self._words.off
        if moment := moment_of(effect.after):
            return moment
        shown = effect.after if isinstance(effect.after, list) else [effect.after]
        text = self._phrases.comma.join(map(str, shown))
        return with_placeholders(text, [(v.recorded.label, v.name) for v in values if self._varies(v)])


def _listed(phrases: _Phrases, parts: Sequence[str]) -> str:
    return phrases.last_comma.join(filter(None, [phrases.comma.join(parts[:-1]), *parts[-1:]]))


def _fill(form: str, **slots: str) -> str:
    return Template(form).safe_substitute(slots)
