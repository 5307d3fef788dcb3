"""Topics: the lists of an app that a hard task can be about, with what their fields and operations offer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from taskkit.author.fragments.item import record_stem
from taskkit.author.patterns.fields import FEWEST_TO_FILTER, Fields
from taskkit.author.patterns.format import Meaning, Patterns, Rule, StatedList
from taskkit.author.patterns.offer import IT, Offer, Offers, filled
from taskkit.author.patterns.operations import deeds_on, makers_of, planners_of
from taskkit.base.names import is_name, words
from taskkit.base.templates import escape
from taskkit.program.reader import name_of_app
from taskkit.program.schema import AppSchema


@dataclass(frozen=True)
class Topic:
    whole: Offer
    offers: Offers


def topics_of(
    app: AppSchema, patterns: Patterns, language: str, rng: Random, stated: Sequence[StatedList] = ()
) -> Iterator[Topic]:
    for collection in app.model.collections:
        fields = Fields(app, collection, patterns, language, rng)
        if collection.key and app.roots.get(collection.name) == collection.path:
            yield from _learnt(fields)
        for each in (each for each in stated if each.like == collection.path and getattr(each, language)):
            yield _stated(replace(fields, stated=each), each)


def _learnt(fields: Fields) -> Iterator[Topic]:
    app, name = fields.app, fields.collection.name
    noun, nouns = app.lexicon.noun(name), app.lexicon.nouns(name)
    # Of `liked_songs`, a general word would say only "songs".
    is_plain = len(words(name)) == 1 if app.lexicon.vocabulary.nouns else name.endswith("s")
    is_told_apart = is_plain or name in app.lexicon.of_app.nouns
    if not (noun and nouns and is_told_apart and is_name(name) and len(fields.records) > 1):
        return
    meaning, whole = (
        Meaning.of(fields.patterns.lists, name, fields.language, noun),
        f"{name_of_app(app.id)}.{name}",
    )
    if (key := fields.signed_key) is None:
        slots = {"all": whole, "noun": escape(noun), "nouns": escape(nouns)}
        yield _topic(fields, record_stem(name), meaning, slots)
        return
    for sign, trait, stem in ((-1, "spent", "Expense"), (1, "received", "Income")):
        noun = meaning.words[trait]
        code = f"{whole}.where({key}={'below' if sign < 0 else 'above'}(0))"
        slots = {"all": code, "noun": noun, "nouns": noun if app.lexicon.vocabulary.nouns else f"{noun}s"}
        own = replace(meaning, traits=meaning.traits | {trait})
        yield _topic(replace(fields, sign=(key, sign)), stem, own, slots)


def _stated(fields: Fields, stated: StatedList) -> Topic:
    own = Rule(match="", traits=stated.traits, en=stated.en, zh=stated.zh)
    meaning = Meaning.of([own, *fields.patterns.lists], stated.name, fields.language)
    code = {slot: filled(text, {"it": IT}) for slot, text in stated.code.items()}
    topic = _topic(fields, stated.name, meaning, {"all": stated.all, **code})
    return replace(topic, whole=replace(topic.whole, lines=stated.lines))


def _topic(fields: Fields, stem: str, meaning: Meaning, slots: dict[str, str]) -> Topic:
    app, collection = fields.app, fields.collection
    is_long = not fields.stated and len(fields.records) >= FEWEST_TO_FILTER
    traits = meaning.traits | {*["many"] * is_long}
    return Topic(
        Offer(stem, {"app": escape(app.name)} | meaning.words | slots, traits, phrasings=meaning.choices),
        fields.offers()
        | {"maker": [*makers_of(app, collection)], "planner": [*planners_of(app, collection)][:1]}
        | deeds_on(app, collection, fields.patterns, fields.language),
    )
