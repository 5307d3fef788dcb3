"""What an operation's arguments could be: from the parameters, the instruction and the checks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from taskkit.appmodel.calls import WHOLE, id_of
from taskkit.appmodel.format import Argument
from taskkit.appmodel.world import Record
from taskkit.proof.cues import leaves_a_choice
from taskkit.proof.solver.clues import parts_of, quoted_in
from taskkit.proof.solver.progress import Check, missing, numbers_of, shortfall
from taskkit.proof.solver.terms import fit, terms_of
from taskkit.proof.spellings import NUMBER, is_distinctive, spells
from taskkit.runtime.dates import days_in
from taskkit.runtime.times import times_in
from taskkit.runtime.values import Clock
from taskkit.state.edits import scalars

_ISO_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_STAMP = re.compile(r"(?<![0-9])[0-9]{13}(?![0-9])")
_HOUR_AND_MINUTE = re.compile(r"hour\W+([0-9]{1,2})\W+minute\W+([0-9]{1,2})")
_MOST_PIECES = 3
_MOST_TEXTS = 50


class Offers:
    """Each list has the likeliest value first."""

    def __init__(
        self,
        params: Mapping[str, Any],
        instruction: str,
        unmet: Sequence[Check],
        clock: Clock,
        results: Sequence[str] = (),
        at_first: Sequence[Check] = (),
        looked_up: Sequence[Record] = (),
    ) -> None:
        """`results` are the numbers that apps gave to the records which earlier steps made.

        `at_first` are the checks that were unmet before those steps. One may be all that quotes a title.
        `looked_up` are the records that the judge singles out.
        """
        quoted = (text for check in at_first for text in quoted_in(str(check.get("expected"))))
        self._quoted = [text for text in quoted if is_distinctive(text) and text in instruction]
        self._looked_up = looked_up
        self._results = " ".join(results)
        self._params = {".".join(map(str, place)): value for place, value in scalars(dict(params))}
        self._instruction = instruction
        self._unmet = unmet
        self._clock = clock
        self._expected = "\n".join(f"{check.get('field')} {check.get('expected')}" for check in unmet)

    def of(self, argument: Argument) -> list[Any]:
        """Not for a record. None stands for leaving it out."""
        values: Sequence[Any]
        match argument.type:
            case "text":
                values = self._texts(argument)
            case "number":
                values = [each.removeprefix("-") for each in self._numbers]
            case "date":
                values = self._days
            case "time":
                values = self._times[::-1] if argument.name.startswith("end") else self._times
            case "duration":
                minutes = (
                    int(each) for each in self._numbers if each.isdecimal() and 0 < int(each) < 24 * 60
                )
                values = [f"{each // 60}:{each % 60:02}" for each in minutes]
            case "switch":
                values = [True, False] if not argument.optional else [not argument.initially]
            case _:
                said = [each for each in argument.options if self._is_said(each.label, each.stored)]
                values = [each.label for each in (*said, *argument.options * (not argument.optional))]
        values = list(dict.fromkeys(values))
        is_seldom_asked = argument.type in ("switch", "option", "duration", "number")
        return (
            [None, *values] if argument.optional and is_seldom_asked else values + [None] * argument.optional
        )

    def is_dictated(self, text: str) -> bool:
        return text in self._instruction

    @property
    def leaves_a_choice(self) -> bool:
        return leaves_a_choice(self._instruction)

    def are_counted(self, fields: Sequence[str]) -> bool:
        """Whether one of these checks counts up to a number that the instruction says."""
        checks = (each for each in self._unmet if each.get("field") in fields)
        return any(
            (short := shortfall(each)) and spells(self._instruction, each["actual"] + short)
            for each in checks
        )

    def mentions(self, record: Record) -> bool:
        """Whether a field of it is a parameter's value, or a text that the instruction or a check has."""
        given, texts = (
            {*map(str, self._params.values())},
            [own for own in record.values() if isinstance(own, str)],
        )
        return any(each in given or (is_distinctive(each) and self._is_said(each)) for each in texts if each)

    def named(self, records: Sequence[Record]) -> list[Record]:
        """Those that a parameter, the instruction or a check names."""
        given = {*map(str, self._params.values())}
        exact = [each for each in records if given & {str(id_of(each)), str(each[WHOLE])}]
        return exact + [
            each for each in records if each not in exact and self._is_said(each[WHOLE], id_of(each))
        ]

    def looked_up(self, records: Sequence[Record]) -> list[Record]:
        return [each for each in records if any(own.items() <= each.items() for own in self._looked_up)]

    def groups(self, records: Sequence[Record]) -> Iterator[list[Record]]:
        """The sets of records that a task could mean together."""
        checked = self._expected + "".join(str(check.get("actual")) for check in self._unmet)
        astray = [item for check in self._unmet for item in missing(check) or ()]
        yield [each for each in records if id_of(each) in astray or each[WHOLE] in astray]
        yield self.named(records)
        yield [each for each in records if str(id_of(each)) in checked or str(each[WHOLE]) in checked]
        yield [each for each in records if repr(id_of(each)) not in self._expected]
        for word in (each for each in self._said if len(each) > 1):
            yield [each for each in records if word in str(each)]
        yield list(records)
        for key in dict.fromkeys(key for each in records for key, value in each.items() if value is True):
            yield [each for each in records if each.get(key)]
            yield [each for each in records if not each.get(key)]

    def _is_said(self, *names: object) -> bool:
        texts = [str(name) for name in names if len(str(name or "")) > 1]
        return any(text in self._instruction or text in self._expected for text in texts)

    @cached_property
    def _said(self) -> list[str]:
        given = (
            value for value in self._params.values() if isinstance(value, str) and value in self._instruction
        )
        return [*filter(None, dict.fromkeys([*given, *quoted_in(self._instruction)]))]

    def _texts(self, argument: Argument) -> list[str]:
        wanted = dict.fromkeys(terms_of(f"{argument.name} {argument.label}"), 1.0)
        fitting = [v for name, v in self._params.items() if v in self._said and fit(terms_of(name), wanted)]
        fitting += self._quoted if "#title" in wanted else []
        each_check = [pieces_of(check) for check in self._unmet]
        together = list(dict.fromkeys(piece for own in each_check for piece in own))
        judged = [*(" ".join(own) for own in (together, *each_check)), "\n".join(together)]
        alone = [" ".join(parts_of(check)) for check in self._unmet]
        texts = [*fitting, judged[0], self._results, *judged[1:-1], *self._said, *alone, judged[-1]]
        # A check may list its words without quotes, or only among those that it misses.
        whole = [str(check.get("expected")) for check in self._unmet]
        missed = [" ".join(quoted_in(str(check.get("actual")))) for check in self._unmet]
        # One check may list the words that the text must not have.
        but_one = [" ".join(each for each in together if each not in own) for own in each_check]
        # Or it wants a word of the instruction beside them, and does not say so.
        is_unstated = any(isinstance(check.get("expected"), dict) for check in self._unmet)
        topics = sorted(each for each in terms_of(self._instruction) if each in self._instruction)
        worded = [f"{each} {judged[0]}" for each in topics if is_unstated and not each.isdecimal()]
        others = [*together[:_MOST_PIECES], *missed, *but_one, *whole, *worded]
        return [*filter(None, dict.fromkeys([*texts, *others]))][:_MOST_TEXTS]

    @cached_property
    def _numbers(self) -> list[str]:
        given = (str(value) for value in self._params.values() if NUMBER.fullmatch(str(value)))
        return [*given, *numbers_of(self._expected), *numbers_of(self._instruction)]

    @cached_property
    def _days(self) -> list[str]:
        text, today = f"{self._expected} {self._params}", self._clock.today
        found = [
            *_ISO_DAY.findall(text),
            *(str(self._clock.moment(int(n)).date()) for n in _STAMP.findall(text)),
        ]
        for parts, _ in days_in(f"{self._instruction} {self._expected}"):
            days = (today + timedelta(days=ahead) for ahead in range(366))
            found += [str(day) for day in days if _fits(day, parts)][:1]
        return [*found, str(today + timedelta(days=1)), str(today)]

    @cached_property
    def _times(self) -> list[str]:
        text = f"{self._expected} {self._params}"
        found = [f"{at:%H:%M}" for at, _ in times_in(f"{self._expected} {self._instruction} {self._params}")]
        found += [f"{int(hour):02}:{int(minute):02}" for hour, minute in _HOUR_AND_MINUTE.findall(text)]
        return list(
            dict.fromkeys([*found, *(f"{self._clock.moment(int(n)):%H:%M}" for n in _STAMP.findall(text))])
        )


def pieces_of(check: Check) -> list[str]:
    """The words and the numbers that a check looks for."""
    expected = check.get("expected")
    parts = parts_of(check)
    if not isinstance(expected, str) or parts == [expected]:
        return parts
    unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", " ", expected)
    return list(dict.fromkeys([*parts, *numbers_of(unquoted)]))


def _fits(day: date, parts: Mapping[str, int]) -> bool:
    return all(getattr(day, name) == number for name, number in parts.items())
