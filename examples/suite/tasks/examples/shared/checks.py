"""One check for each goal of the user's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .mentions import Expectation, Mentions
from .numbers import to_number
from .places import Part, expand, members_of, parts_of, path_of, read

Check = dict[str, Any]
_Change = tuple[tuple[Part, ...], str | None]
"""A value by its place, or a member that a list gained or lost."""


class Checks:
    def __init__(self, input: Any, said: str = "") -> None:
        """`said` is the instruction. A text may repeat its words and numbers."""
        self._before = input.init_obs.state
        self._after = input.last_obs.state
        self._end = input.last_obs
        self._reply = input.answer
        self._said = said
        self._asked: set[_Change] = set()
        self._is_stray: dict[_Change, bool] = {}
        """For each new record, whether it is of a kind that the agent makes."""
        self._met_at_start: list[Check] = []
        self.new_record: Any = None
        """The one that `added` last found."""

    def value(self, path: str, expected: Any) -> Check:
        before, after = (read(state, path) for state in (self._before, self._after))
        self._asked.add((tuple(parts_of(path)), None))
        check = _check(path, expected, after, self._is_same(expected, after))
        self._met_at_start += [check] * self._is_same(expected, before)
        return check

    def member(self, path: str, own: Any, *, present: bool, key: str | None = None) -> Check:
        """The list has this value, or a record with this id or with this under `key`; or it has not."""
        before, after = (
            {
                place: str(read(each, key) if key else place)
                for place, each in members_of(read(state, path)).items()
            }
            for state in (self._before, self._after)
        )
        found = [place for place, value in (before | after).items() if value == str(own)]
        self._asked |= {(tuple(parts_of(path)), place) for place in found}
        wanted = f"{'with' if present else 'without'} {own}"
        check = _check(path, wanted, [*after.values()], (str(own) in after.values()) is present)
        self._met_at_start += [check] * ((str(own) in before.values()) is present)
        return check

    def added(self, path: str, content: Mapping[str, Any], among: Mapping[str, Any] | None = None) -> Check:
        """The list has a new record with this content. Those unlike `among` are the app's own doing."""
        new = {
            (tuple(place), own): record
            for place, held in expand(self._after, path)
            for known in [members_of(read(self._before, place))]
            for own, record in members_of(held).items()
            if own not in known and (tuple(place), own) not in self._asked
        }
        found = next(
            (change for change, record in new.items() if self._has(record, {**content, **(among or {})})),
            None,
        )
        self._asked.update([found] if found else [])
        for change, record in new.items():
            self._is_stray[change] = self._is_stray.get(change) or self._has(record, among or {})
        self.new_record = found and new[found]
        return _check(path, content, list(new.values()), found is not None)

    def page(self, app: str, path: str) -> Check:
        """The agent ends on this page."""
        route = self._end.route
        return _check("route", path, route.get("path"), (route.get("app"), route.get("path")) == (app, path))

    def under(self, table: str, holders: str, content: Mapping[str, Any]) -> str:
        """The path in a table that has the id of the record with this content."""
        found = members_of(read(self._after, holders)).items()
        return f"{table}.{next((own for own, record in found if self._has(record, content)), '?')}"

    def answer(self, position: int, expected: Mentions) -> Check:
        """One field of the AnswerSheet, or the whole reply where no sheet was handed out."""
        sheet = read(self._after, "apps.answer_sheet") or {}
        entry = read(sheet, f"answers.{position}") if sheet.get("submitted") else self._reply
        rows = entry if isinstance(entry, list) else None
        passed = self._reply is not None and expected.matches(
            "\n".join(map(str, rows)) if rows else entry, state=self._before
        )
        is_whole = rows is None or len(rows) == len(expected.values)
        return _check(f"answer.{position}", expected, entry, passed and is_whole)

    def are_met(self, goals: Sequence[Check]) -> bool:
        return all(each["passed"] for each in goals)

    def only(self, goals: Sequence[Check], *watched: str) -> list[Check]:
        """The goals that the agent had to reach. They fail if anything else changed at the watched places."""
        checks = [each for each in goals if not (each["passed"] and each in self._met_at_start)]
        for shape in watched if checks else ():
            if strays := [
                each for each in self._changes(shape) - self._asked if self._is_stray.get(each, True)
            ]:
                reason = (
                    f"{min(path_of(place) for place, _ in strays)} changed in a way that nobody asked for"
                )
                lead = shape.partition("*")[0]
                alike = [each for each in checks if each["field"].startswith(lead)]
                for check in alike or checks[:1]:
                    check |= {"passed": False, "reason": reason} if check["passed"] else {}
        return checks

    def _changes(self, shape: str) -> set[_Change]:
        changes: set[_Change] = set()
        *outer, last = parts_of(shape)
        for lead, holder in expand(self._after, outer):
            for own in holder if last == "*" and isinstance(holder, dict) else [last]:
                place = (*lead, own)
                before, after = read(self._before, place), read(holder, [own])
                if isinstance(after, list | dict) or isinstance(before, list | dict):
                    changes |= {
                        (place, each) for each in members_of(before).keys() ^ members_of(after).keys()
                    }
                elif (before or None) != (after or None) and read(self._before, lead) is not None:
                    changes.add((place, None))
        return changes

    def _has(self, record: Any, content: Mapping[str, Any]) -> bool:
        return all(self._is_same(expected, read(record, key)) for key, expected in content.items())

    def _is_same(self, expected: Any, actual: Any) -> bool:
        if isinstance(expected, Expectation):
            return expected.matches(actual, self._said, self._before)
        return is_same(expected, actual)


def is_same(expected: Any, actual: Any) -> bool:
    """Spaces around a text do not count, 5 may be spelt 5.00, and True is any value but an empty one."""
    if isinstance(expected, bool):
        return bool(actual) is expected
    if isinstance(expected, int | float) or type(actual) in (int, float):
        return not isinstance(actual, bool) and to_number(expected) == to_number(actual) is not None
    if isinstance(expected, str) and isinstance(actual, str):
        return actual.strip() == expected.strip()
    return bool(actual == expected)


def _check(field: str, expected: Any, actual: Any, passed: bool) -> Check:
    return {"field": field, "expected": _plain(expected), "actual": actual, "passed": passed}


def _plain(expected: Any) -> Any:
    if isinstance(expected, Mapping):
        return {key: _plain(value) for key, value in expected.items()}
    return str(expected) if isinstance(expected, Expectation) else expected
