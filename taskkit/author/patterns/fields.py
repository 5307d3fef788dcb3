"""What the fields of a list offer to patterns: names, numbers, groups, dates, flags and references."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from random import Random
from typing import Any

from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.format import Collection
from taskkit.appmodel.world import records_in
from taskkit.author.patterns.format import Meaning, Patterns, StatedList
from taskkit.author.patterns.offer import IT, Offer, code_of, filled
from taskkit.author.patterns.operations import names_of_others, some_names, working_operations
from taskkit.base.names import is_name, pascal, snake, words
from taskkit.base.templates import escape
from taskkit.program.reader import name_of_app
from taskkit.program.schema import EACH, AppSchema
from taskkit.runtime.places import read
from taskkit.runtime.values import Clock, number
from taskkit.workspace.ledger import GoalMark

FEWEST_TO_FILTER = 4

# The kinds of field that name a record, best first.
_NAMING_KINDS = ("person", "product", "title", "nickname", "company", "code", "note", "sentence")
_DATE_WORDS = ("timestamp", "start", "date", "time", "updated", "created")
_LONGEST_TITLE = 40
_MEASURE_WORDS = ("most", "least", "second", "over", "under", "unit")
_DETAIL_KINDS = ("phone", "email", "address")


@dataclass(frozen=True)
class Fields:
    app: AppSchema
    collection: Collection
    patterns: Patterns
    language: str
    rng: Random
    sign: tuple[str, int] | None = None
    """A field, and the sign that the records have there."""
    stated: StatedList | None = None

    def offers(self) -> dict[str, list[Offer]]:
        measures = [*self._measures()]
        offers: dict[str, Iterable[Offer]] = {
            "title": self._titles(),
            "measure": measures,
            "cost": [_as_a_cost(each) for each in measures if "best_is_least" in each.traits],
            "group": self._groups(),
            "date": self._dates(),
            "time": self._times(),
            "flag": self._flags(),
            "reference": self._references(),
            "detail": self._details(),
        }
        return {need: list(own) for need, own in offers.items()}

    @property
    def signed_key(self) -> str | None:
        """The number whose sign parts the list in two, as it does what was spent and what was received."""
        signed = (key for key in self._numbers if "signed" in self._meaning("measures", key).traits)
        held = {key: [*map(number, self._held(key))] for key in signed}
        return next((key for key, own in held.items() if min(own) < 0 < max(own)), None)

    @property
    def _place(self) -> str:
        return self.collection.path + EACH

    @cached_property
    def records(self) -> list[Any]:
        records = [each for each in self.app.samples(self._place) if isinstance(each, dict)]
        return [each for each in records if not self.sign or number(each[self.sign[0]]) * self.sign[1] > 0]

    @cached_property
    def _shown(self) -> dict[str, str]:
        """The keys that a page shows as they are stored, each with its label there."""
        if self.stated:
            return dict.fromkeys(self.stated.shows, "")
        shown: dict[str, str] = {}
        for each in (each for view in self.app.model.views for each in view.shows):
            key = shape_of(each.path).removeprefix(f"{self._place}.")
            if key in self._keys:
                shown[key] = shown.get(key) or each.label or ""
        return shown

    @cached_property
    def _keys(self) -> list[str]:
        keys = self.stated.shows if self.stated else self.app.keys(self._place)
        return [key for key in keys if is_name(key) and key != self.collection.key]

    @cached_property
    def _numbers(self) -> list[str]:
        """One that no page shows as it is stored counts if the app's words name it."""
        named = [key for key in self._keys if key in self._shown or self._own_word(key)]
        return [key for key in named if self._kind(key) == "number" and None not in self._held(key)]

    def _kind(self, key: str) -> str:
        return self.app.type_at(f"{self._place}.{key}").kind

    def _held(self, key: str) -> list[Any]:
        return [read(each, [key]) for each in self.records]

    def _meaning(self, rules: str, name: str) -> Meaning:
        return Meaning.of(getattr(self.patterns, rules), name, self.language)

    def _own_word(self, key: str) -> str | None:
        own = self.app.lexicon.of_app.fields.get(f"{self.collection.path.rpartition('.')[2]}.{key}")
        return escape(own.say) if own else None

    def _word(self, key: str) -> str | None:
        lexicon = self.app.lexicon
        known = lexicon.field([self.collection.path.rpartition(".")[2], key], self._shown.get(key, ""))
        general = lexicon.program.fields.get(snake(key)) or (
            not lexicon.vocabulary.nouns and " ".join(words(key))
        )
        return escape(known.say if known else general or "") or None

    def _offer(self, key: str, slots: dict[str, str], traits: Sequence[str] = (), name: str = "") -> Offer:
        mark = GoalMark(app=self.app.id, effect="read", paths=[f"{self._place}.{key}"])
        return Offer(name, slots, frozenset(traits), [mark])

    def _said(self, meaning: Meaning, say: str) -> dict[str, str]:
        return {slot: filled(text, {"it": IT, "say": say}) for slot, text in meaning.words.items()}

    def _titles(self) -> Iterator[Offer]:
        def rank(key: str) -> tuple[bool, int]:
            return key != self.collection.title, _NAMING_KINDS.index(kinds[key])

        known = {key: self.app.own.field([self.collection.name, key]) for key in self._shown}
        kinds = {key: each.kind for key, each in known.items() if each and each.kind in _NAMING_KINDS}
        for key in sorted(kinds, key=rank):
            held, word = self._held(key), self._word(key)
            if word and all(isinstance(each, str) and 0 < len(each) <= _LONGEST_TITLE for each in held):
                slots = {"title": f"{IT}.{key}", "title_word": word}
                if len({*held}) < len(held) or self.sign:
                    yield self._offer(key, slots)
                else:
                    names = names_of_others(self.app, self.records, key)
                    among = f"among={code_of(some_names(names, self.rng))}, by={code_of(key)}"
                    yield self._offer(key, slots | {"some_record": f"pick(chosen, {among})"}, ["names"])
                return

    def _measures(self) -> Iterator[Offer]:
        for key in self._numbers:
            meaning, known = (
                self._meaning("measures", key),
                self.app.lexicon.field([key], self._shown.get(key, "")),
            )
            is_named = self.stated or self._shown.get(key) or (known and known.kind == "number")
            named = self._word(key) if is_named else None
            say = self._own_word(key) or meaning.words.get("say") or named
            held = sorted(abs(each) if self.sign else each for each in map(number, self._held(key)))
            if not say or len({*held}) < 2:
                continue
            said = self._said(meaning, say)
            slots = {slot: said[slot] for slot in _MEASURE_WORDS} | {
                "measure": f"abs({IT}.{key})" if self.sign and self.sign[1] < 0 else f"{IT}.{key}",
                "measure_say": say,
                "measure_word": say,
                "measure_told": said["told"].replace(IT, say),
                "some_limit": _some(_limits(held, (0.25, 0.4, 0.55, 0.7))),
                "some_high_limit": _some(_limits(held, (0.6, 0.7, 0.8, 0.9))),
                "some_budget": _some([_rounded(sum(held) * share) for share in (0.05, 0.1, 0.2, 0.4)]),
            }
            traits = [*meaning.traits]
            if occasions := meaning.choices.get("occasions"):
                slots["some_occasion"], traits = _some(occasions), [*traits, "occasion"]
            offer = self._offer(key, slots, traits, pascal(key) if len(self._numbers) > 1 else "")
            yield replace(offer, phrasings={"why": meaning.choices.get("why", [])})

    def _groups(self) -> Iterator[Offer]:
        for key in self._keys if len(self.records) >= FEWEST_TO_FILTER else ():
            meaning, own = self._meaning("groups", key), self.app.type_at(f"{self._place}.{key}")
            say = self._own_word(key) or meaning.words.get("say") or self._word(key)
            counts = Counter(each for each in self._held(key) if isinstance(each, str) and each)
            shared = [value for value, count in counts.most_common(8) if count > 1]
            if not (meaning.is_known and say and len(counts) > 1):
                continue
            if own.labels and None not in dict(own.labels):
                field, some = key, f"pick({code_of({label: stored for stored, label in own.labels})})"
            elif own.to in self.app.collections and snake(key).endswith("_id") and len(shared) > 1:
                target = self.app.collections[own.to].name
                field, some = snake(key).removesuffix("_id"), f"pick({name_of_app(self.app.id)}.{target})"
            elif key in self._shown and len(shared) > 1 and max(map(len, shared)) > 1:
                field, some = key, _some(shared)
            else:
                continue
            slots = {
                "some_group": some,
                "in_group": f"{field}={IT}",
                "of_group": self._said(meaning, say)["which"],
            }
            yield self._offer(key, slots, name=pascal(field))

    def _dates(self) -> Iterator[Offer]:
        kinds = {key: self._kind(key) for key in self._keys}
        dated = [key for key, kind in kinds.items() if kind in ("day", "moment") and all(self._held(key))]
        if (key := next((key for word in _DATE_WORDS for key in dated if word in words(key)), None)) is None:
            return
        clock, is_a_moment = Clock(self.app.world.state), kinds[key] == "moment"
        moments = [clock.moment(each) for each in self._held(key)]
        days = {each.date() for each in moments}
        traits = {
            "past": max(days) <= clock.today and min(moments) < clock.now and len(days) >= FEWEST_TO_FILTER,
            "daily": not is_a_moment and len(days) == len(moments) and _covers_a_week(days, clock.today),
            "many_months": len({(each.year, each.month) for each in days}) >= FEWEST_TO_FILTER,
        }
        ranks = sorted({max(2, min(len(days) - 1, rank)) for rank in (4, 7)})
        slots = {"date": f"{IT}.{key}", "day": f"{IT}.{key}{'.day' * is_a_moment}", "some_rank": _some(ranks)}
        if end := next((own for own in dated if "end" in words(own)), None):
            slots["end"], traits["has_end"] = f"{IT}.{end}", True
        yield self._offer(key, slots, [trait for trait, holds in traits.items() if holds])

    def _times(self) -> Iterator[Offer]:
        clock = self.app.clock_fields(self._place)
        key = clock[0] if clock else "time"
        has_a_time = clock or (key in self._keys and self._kind(key) == "time")
        if not has_a_time or any(each in (None, "") for each in self._held(key)):
            return
        hours = [int(str(each).partition(":")[0]) for each in self._held(key)]
        inner = sorted(hours)[len(hours) // 4 : len(hours) - len(hours) // 4]
        bounds = [f"{hour:02}:{minute}" for hour in dict.fromkeys(inner) for minute in ("00", "30")]
        yield self._offer(key, {"time": f"{IT}.time", "some_time": _some(bounds[:6])})

    def _flags(self) -> Iterator[Offer]:
        """Only one that an operation sets is sure to show."""
        changed = {shape_of(each.effects[0].path) for each in working_operations(self.app)}
        for key in self._keys if len(self.records) >= FEWEST_TO_FILTER else ():
            meaning = self._meaning("flags", key)
            if meaning.is_known and f"{self._place}.{key}" in changed and None not in self._held(key):
                traits = [*meaning.traits, *["has_off"] * ("off" in meaning.words)]
                yield self._offer(key, self._said(meaning, "") | {"flag": f"{IT}.{key}"}, traits)

    def _references(self) -> Iterator[Offer]:
        """An id that stands for someone in a list of the record's own, or of the app's."""
        for key in (each for each in self._keys if snake(each).endswith("_id")):
            meaning, inner = self._meaning("references", key), self._inner_list_with(key)
            if meaning.is_known and (inner or self.app.type_at(f"{self._place}.{key}").to):
                code = f"{IT}.{inner}[{IT}.{key}]" if inner else f"{IT}.{snake(key).removesuffix('_id')}"
                slots = {"reference": code, "reference_word": meaning.words["say"]}
                yield self._offer(key, slots, name=pascal(snake(key).removesuffix("_id")))

    def _inner_list_with(self, key: str) -> str | None:
        def has_it(record: Any, inner: str) -> bool:
            return record.get(key) in [each.get("id") for each in records_in(record.get(inner))]

        return next(
            (inner for inner in self._keys if all(has_it(each, inner) for each in self.records)), None
        )

    def _details(self) -> Iterator[Offer]:
        """What people pass on about someone, such as the one phone number in a contact's list of them."""
        shown = {shape_of(each.path) for view in self.app.model.views for each in view.shows}
        for path in sorted(each for each in shown if each.startswith(f"{self._place}.")):
            inner, _, key = path.removeprefix(f"{self._place}.").rpartition(f"{EACH}.")
            known = self.app.lexicon.field([inner, key]) or self.app.lexicon.field([inner])
            held = [read(each, [inner or key]) for each in self.records]
            is_single = all(each and (not inner or len(each) == 1) for each in held)
            is_personal = len({*map(str, self.app.samples(path))}) == len(held)
            if known and known.kind in _DETAIL_KINDS and is_single and is_personal:
                code = f"{IT}.{inner}.one().{key}" if inner else f"{IT}.{key}"
                slots = {"detail": code, "detail_word": escape(known.say)}
                yield self._offer(path.removeprefix(f"{self._place}."), slots, name=pascal(known.kind))


def _covers_a_week(days: set[date], today: date) -> bool:
    return all(today + timedelta(days=ahead) in days for ahead in range(1, 8))


def _as_a_cost(measure: Offer) -> Offer:
    """Under other slots, so that it can stand beside another measure."""
    names = {"cost": "measure", "cost_word": "measure_word", "some_cost": "some_limit", "cheaper": "under"}
    return Offer("", {new: measure.slots[old] for new, old in names.items()}, marks=measure.marks)


def _some(values: Sequence[Any]) -> str:
    return f"pick({code_of(list(dict.fromkeys(values)))})"


def _limits(ordered: Sequence[float], shares: Sequence[float]) -> list[float]:
    """Round numbers that part the values at about these shares."""
    is_narrow = ordered[-1] < 2 * ordered[0]
    return [_rounded(ordered[int(share * (len(ordered) - 1))], 1 + is_narrow) for share in shares]


def _rounded(number: float, digits: int = 1) -> float:
    own = float(f"{number:.{digits}g}")
    return int(own) if own.is_integer() else own
