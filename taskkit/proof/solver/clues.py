"""What an instance's instruction, parameters and unmet checks say about the steps to take."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from taskkit.proof.instance import Instance
from taskkit.proof.solver.progress import Check, is_out_of_order, shortfall
from taskkit.proof.solver.recipes import Recipe
from taskkit.proof.solver.terms import Terms, terms_of
from taskkit.proof.spellings import NUMBER, as_date, is_distinctive, spells
from taskkit.state.edits import Address, scalars, walk

_QUOTED = re.compile(r"'([^']+)'|\"([^\"]+)\"|「([^」]+)」|“([^”]+)”|《([^》]+)》")
BRACKETED = re.compile(r"\[([^\[\]]*)\]")
# A meeting's settings are not on the page of the app's.
_INNER_SECTION = re.compile(r"(?<=.)(?<!^os)\.(settings|me)(?=\.)")
_TIME = re.compile(r"(\d{1,2}):(\d\d)")
_CLAUSE = re.compile(r"[^，；。,;]+")
_FORBIDS = re.compile(r"(\b(without|exclud\w*|none of|not contain\w*)\b|不包?含)[^\[\]]*\[")
_FAINT = 0.25
# Further ones are what is left of adding binary fractions.
_DIGITS = 8
_MAX_FACTS = 4
_MAX_ITEMS = 12


@dataclass(frozen=True)
class Value:
    """Something to look for on a page, or to type."""

    text: str
    role: Terms = frozenset()
    """The name of its parameter, or of its check."""
    is_said: bool = True
    """Whether the instruction has it. If not, it is a key or was taken from the judge."""
    is_expected: bool = False
    is_stored: bool = False
    """Whether the apps hold it at the start, so that it names something that is there."""
    facts: tuple[str, ...] = ()
    """The parts of it that an agent must look up."""
    ids: frozenset[str] = frozenset()
    """Of the records that have it in a field. A button in a row may carry nothing else."""

    @property
    def is_from_a_catalogue(self) -> bool:
        """It names something that the user does not have, and is no text of their own."""
        is_own = self.is_stored or not self.role or self.role & {"#body", "#message", "#title"}
        return (
            self.is_said and self.is_expected and is_distinctive(self.text) and not (is_own or self.is_number)
        )

    @property
    def is_number(self) -> bool:
        return bool(NUMBER.fullmatch(self.text))


@dataclass(frozen=True)
class Clues:
    weights: dict[str, float]
    values: tuple[Value, ...]
    routes: tuple[str, ...]
    """Those on which a check wants the phone to end."""
    fields: tuple[str, ...]
    apps: tuple[str, ...]
    instruction: str
    recipes: tuple[Recipe, ...] = ()
    idle: frozenset[str] = frozenset()
    """The actions that the models show to be of no use."""
    wants_a_number: bool = False
    wants_an_order: bool = False

    @property
    def wants_a_search(self) -> bool:
        """Whether an unmet check is about having searched, or names what only a search can find."""
        is_lacking = "#settings" not in self.weights and any(each.is_from_a_catalogue for each in self.values)
        return is_lacking or any("#search" in terms_of(each) for each in self.fields)

    @property
    def times(self) -> list[tuple[int, int]]:
        found = (_TIME.fullmatch(value.text) for value in self.values if value.is_expected)
        return [(int(time[1]), int(time[2])) for time in found if time]


class ClueReader:
    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._apps = tuple(instance.task.apps)
        state = instance.baseline.state
        held = [state["os"].get("providers"), *(state["apps"].get(app) for app in self._apps)]
        self._stored = json.dumps(held, ensure_ascii=False)
        self._records = [each for _, each in walk(held) if isinstance(each, dict) and "id" in each]
        self._ids_with = cache(self._ids_of_records_with)

    def _ids_of_records_with(self, text: str) -> frozenset[str]:
        return frozenset(str(each["id"]) for each in self._records if text in each.values())

    def read(
        self,
        unmet: Sequence[Check],
        topics: Sequence[str] = (),
        *,
        done: Sequence[Check] = (),
        meant: Sequence[str] = (),
    ) -> Clues:
        """`topics` are further words, such as the paths that an answer is read from.

        `done` are the checks that have been met, and `meant` the names of records that the judge looks up.
        """
        fields = [str(check.get("field", "")) for check in unmet]
        routes = [
            str(route)
            for check, field in zip(unmet, fields, strict=True)
            for _, route in scalars(check.get("expected"))
            if field.startswith("route") and str(route).startswith("/")
        ]
        values = {value.text: value for value in reversed([*self._given(unmet), *self._judged(unmet)])}
        spent = self._spent_clauses(done, unmet)
        used = (each for each in values.values() if any(each.text in clause for clause in spent))
        # A record of one app may be needed again in another clause, as a playlist is.
        for each in [e for e in used if not (e.is_expected or (e.is_stored and len(self._apps) == 1))]:
            del values[each.text]
        if not any(each.is_stored and each.is_said for each in values.values()):
            values |= {
                name: Value(name, is_said=False, is_stored=True) for name in meant if name not in values
            }
        values = {
            text: replace(each, ids=self._ids_with(text)) if each.is_stored else each
            for text, each in values.items()
        }
        weights = self._weights(unmet, [*fields, *routes, *topics], spent)
        if any(value.facts for value in values.values()):
            weights.setdefault("#create", 0.8)
        found, instruction = tuple(reversed(values.values())), self._instance.instruction
        clues = Clues(weights, found, tuple(routes), tuple(fields), self._apps, instruction)
        clues = replace(
            clues, wants_a_number=any(map(shortfall, unmet)), wants_an_order=is_out_of_order(unmet)
        )
        return replace(clues, weights={"search": 1.2} | weights) if clues.wants_a_search else clues

    def _spent_clauses(self, done: Sequence[Check], unmet: Sequence[Check]) -> list[str]:
        """Those of the instruction that are about what is done, and about nothing that is left."""
        clauses = _CLAUSE.findall(self._instance.instruction)
        spent = [
            clause
            for clause in clauses
            if any(_is_about(clause, each) for each in done) and not any(_is_about(clause, e) for e in unmet)
        ]
        return spent if len(spent) < len(clauses) else []

    def _weights(
        self, unmet: Sequence[Check], places: Sequence[str], spent: Sequence[str]
    ) -> dict[str, float]:
        instance = self._instance
        expected = [str(value) for check in unmet for _, value in scalars(check.get("expected"))]
        weights = dict.fromkeys(terms_of(" ".join(expected)[:400]), 0.7)
        weights |= dict.fromkeys(terms_of(" ".join(map(str, instance.params))), 0.6)
        weights |= dict.fromkeys(terms_of(instance.instruction), _FAINT)
        open_clauses = (each for each in _CLAUSE.findall(instance.instruction) if each not in spent)
        weights |= dict.fromkeys(terms_of(" ".join(open_clauses) if spent else instance.instruction), 1.0)
        places = [_INNER_SECTION.sub("", BRACKETED.sub("", place)) for place in places]
        weights |= dict.fromkeys(terms_of(" ".join(places)), 1.0)
        leaves = [place.rpartition(".")[2] for place in places]
        weights |= dict.fromkeys(terms_of(" ".join(leaves)), 1.4)
        if any(check.get("expected") is None and check.get("actual") for check in unmet):
            weights["#delete"] = 1.0
        apps = instance.session.apps
        names = " ".join(f"{app} {apps[app].name}" for app in self._apps if app in apps)
        faint = {term for term in terms_of(names) if term in weights} | ({"#confirm"} & weights.keys())
        return weights | dict.fromkeys(faint, _FAINT)

    def _given(self, unmet: Sequence[Check]) -> Iterator[Value]:
        instruction = self._instance.instruction
        judged = json.dumps([[c.get("field"), c.get("expected")] for c in unmet], ensure_ascii=False)
        given = [(str(place[0]), str(value)) for place, value in scalars(self._instance.params)]
        for name, text in [*given, *(("", text) for text in quoted_in(instruction))]:
            if day := as_date(text):
                yield Value(str(day.day), terms_of(name), is_said=False)
            if text.strip() and (text in instruction or not day):
                is_stored = text in self._stored and not NUMBER.fullmatch(text)
                yield Value(text, terms_of(name), spells(instruction, text), spells(judged, text), is_stored)

    def _judged(self, unmet: Sequence[Check]) -> Iterator[Value]:
        """What a check expects: the names in it, and its text, for the judge's sake in one piece."""
        instruction = self._instance.instruction
        wholes = [(str(check.get("field", "")), parts_of(check)) for check in unmet]
        # In one app, a bare value that the instruction does not say is a key, not something to type.
        may_look_up = len(self._apps) > 1 or any("['" in str(check.get("expected")) for check in unmet)
        everything = list(dict.fromkeys(part for _, parts in wholes for part in parts))
        for field, parts in [*wholes, ("", everything)]:
            facts = tuple(part for part in parts if not spells(instruction, part))
            is_a_day = len(parts) == 1 and as_date(parts[0]) is not None
            is_sought = "#search" in terms_of(field)
            is_worth_typing = (
                (may_look_up or is_sought) and len(facts) <= _MAX_FACTS if facts else bool(field and parts)
            )
            if is_worth_typing and not is_a_day and not field.startswith("route"):
                yield Value(" ".join(parts), terms_of(field), not facts, is_expected=True, facts=facts)
        for field, parts in wholes:
            if len(parts) == 1:
                yield Value(parts[0], terms_of(field), is_said=False, is_expected=True)
            for part in parts if 1 < len(parts) <= _MAX_ITEMS else ():
                if len(part) > 1 and json.dumps(part, ensure_ascii=False) in self._stored:
                    yield Value(part, is_said=False, is_expected=True, is_stored=True)
        for check in unmet:
            # What is to be changed stands on the page as it is now.
            if isinstance(now := check.get("actual"), str) and len(now) > 1 and f'"{now}"' in self._stored:
                yield Value(now, is_said=False, is_stored=True)
            for text in quoted_in(BRACKETED.sub("", str(check.get("expected")))):
                if text in self._stored and isinstance(check.get("expected"), str):
                    yield Value(text, is_said=spells(instruction, text), is_stored=True)


def _is_about(clause: str, check: Check) -> bool:
    """Whether it says what the check expects, or a word of what the check looks at."""
    leaf = BRACKETED.sub("", str(check.get("field", ""))).rpartition(".")[2]
    is_said = any(len(part) > 1 and part in clause for part in parts_of(check))
    return is_said or not terms_of(leaf).isdisjoint(terms_of(clause))


def parts_of(check: Check) -> list[str]:
    """The pieces of text that a check looks for: `["a", "b"]` of "a note with ['a', 'b']"."""
    expected = check.get("expected")
    if isinstance(expected, str) and _FORBIDS.search(expected):
        return []
    if isinstance(expected, str) and (lists := BRACKETED.findall(expected)):
        take = 1 if expected.startswith("any") else None
        return [text for listed in lists for text in quoted_in(listed)[:take]]
    if isinstance(expected, str) and quoted_in(expected):
        return quoted_in(expected)[-1:]
    values = (value for place, value in scalars(expected) if value != "" and not _is_spare(place))
    return [str(round(each, _DIGITS) if isinstance(each, float) else each) for each in values]


def _is_spare(place: Address) -> bool:
    """Of `{"any_of": [...]}`, the first is enough."""
    return "tolerance" in place or (len(place) > 1 and str(place[-2]).startswith("any") and place[-1] != 0)


def quoted_in(text: str) -> list[str]:
    return ["".join(groups) for groups in _QUOTED.findall(text)]
