"""One check for each goal of the user's."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from .places import having, items_of, parts_of, read

Check = dict[str, Any]

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


class Checks:
    def __init__(self, input: Any) -> None:
        self._before = input.init_obs.state
        self._after = input.last_obs.state
        self._reply = input.answer

    def value(self, path: str, expected: Any) -> Check:
        actual = read(self._after, path)
        return _check(path, expected, actual, _is_same(expected, actual))

    def holds(self, path: str, value: Any, present: bool, key: str | None = None) -> Check:
        """The list has the value, or lacks it, and is otherwise as it was. In records, `key` holds it."""
        before, after = (
            [str(read(item, key) if key else item) for item in items_of(read(state, path))]
            for state in (self._before, self._after)
        )
        wanted = [other for other in before if other != str(value)] + [str(value)] * present
        return _check(path, wanted, after, sorted(wanted) == sorted(after))

    def created(
        self,
        path: str,
        content: Mapping[str, Any],
        defaults: Mapping[str, Any],
        free: Sequence[str],
        *besides: Mapping[str, Any],
    ) -> Check:
        """There is one new record, with this content and nothing that nobody asked for.

        Its other keys are as in `defaults`, or empty. The app chooses those in `free`, such as the id,
        and may add records like those of `besides` by itself.
        """
        new = items_of(read(self._after, path))
        for old in items_of(read(self._before, path)):
            if old in new:
                new.remove(old)
        new = [record for record in new if not any(_has(record, other) for other in besides)]
        chosen = {*free, *(parts_of(key)[0] for key in content)}
        passed = len(new) == 1 and _has(new[0], content)
        passed = passed and all(
            (new[0].get(key) or None) == (defaults.get(key) or None) for key in {*new[0], *defaults} - chosen
        )
        return _check(path, {**defaults, **content}, new, passed)

    def each(self, path: str, key: str, field: str, word: str, goal: Mapping[str, Any] | None) -> Check:
        """The records with `word` in `field`, and no other, got the values of `goal`; with None, are gone."""
        before = items_of(read(self._before, path))
        wanted = [record[key] for record in having(before, field, word)]
        after = {record[key]: record for record in items_of(read(self._after, path))}

        def is_done(record: Any) -> bool:
            return record is None if goal is None else record is not None and _has(record, goal)

        done = [record[key] for record in before if is_done(after.get(record[key])) != is_done(record)]
        return _check(path, wanted, done, bool(wanted) and done == wanted)

    def either(self, takes_first: bool, first: Check, second: Check) -> Check:
        """The goal that the condition calls for is met, and the other one is not."""
        right, wrong = (first, second) if takes_first else (second, first)
        if wrong["passed"]:
            return {**right, "passed": False, "reason": f"{wrong['field']} belongs to the other case"}
        return right

    def answered(self, expected: int) -> Check:
        """The answer names this number, and no other."""
        numbers = {float(number) for number in _NUMBER.findall(self._reply or "")}
        return _check("answer", expected, self._reply, numbers == {expected})


def _check(field: str, expected: Any, actual: Any, passed: bool) -> Check:
    return {"field": field, "expected": expected, "actual": actual, "passed": passed}


def _has(record: Any, content: Mapping[str, Any]) -> bool:
    return all(_is_same(expected, read(record, key)) for key, expected in content.items())


def _is_same(expected: Any, actual: Any) -> bool:
    """Spaces around a text do not count, 5 may be spelt 5.00, and True is any value but an empty one."""
    if isinstance(expected, bool):
        return bool(actual) is expected
    if isinstance(expected, int | float):
        return bool(_NUMBER.fullmatch(str(actual).strip())) and float(actual) == expected
    if isinstance(expected, str) and not isinstance(actual, bool | dict | list | None):
        return str(actual).strip() == expected.strip()
    return bool(actual == expected)
