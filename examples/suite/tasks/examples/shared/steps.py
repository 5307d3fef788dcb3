"""Steps of a solution that hold text from the state, and the paths that a solution may change."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from .places import expand, parts_of, path_of, read

QUOTA = re.compile(r"(.*)\[\+([0-9]+)]")
_PLAIN = re.compile(r"\w[\w -]*\w|\w")
_OWNER = re.compile(r"\[(\w+)=(.*)]")


def step(step_id: str, /, **params: Any) -> dict[str, Any]:
    """Its texts stand for themselves, whatever braces they hold."""
    return {"id": _literal(step_id), "params": {key: _literal(value) for key, value in params.items()}}


def _literal(value: Any) -> Any:
    return value.replace("{", "{{").replace("}", "}}") if isinstance(value, str) else value


def allow_list(state: Any, paths: Iterable[str]) -> list[str]:
    """For `get_expected_changes`. The new items of a list add up.

    `[id=*]` stands for each record, and `[id=*][author=c1]` for each that has this author.
    """
    allowed: list[str] = []
    quotas: Counter[str] = Counter()
    for path in paths:
        lead, star, rest = path.rpartition("=*]")
        found = list(expand(state, lead + star))
        if star and (owner := _OWNER.fullmatch(rest)):
            found, rest = [each for each in found if str(each[1].get(owner[1])) == owner[2]], ""
        for place in [path_of(own) + rest for own, _ in found]:
            if quota := QUOTA.fullmatch(place):
                quotas[quota[1]] += int(quota[2])
            else:
                allowed.append(_told_apart(state, place))
    return [*dict.fromkeys(allowed), *counted(quotas)]


def _told_apart(state: Any, path: str) -> str:
    """Once `[id=s1]` is deleted, MobileGym takes `s10` for it, so another field has to name it."""
    *home, last = parts_of(path)
    items, record = read(state, home), read(state, path)
    if not (isinstance(last, tuple) and isinstance(record, dict)):
        return path
    others = [each for each in items if each is not record]

    def is_in_another(key: str, own: str) -> bool:
        return any(isinstance(held := read(each, key), str) and own in held for each in others)

    texts = ((key, own) for key, own in record.items() if isinstance(own, str) and _PLAIN.fullmatch(own))
    telling = (path_of([*home, each]) for each in texts if not is_in_another(*each))
    return next(telling, path) if is_in_another(*last) else path


def counted(quotas: Counter[str]) -> list[str]:
    """An inner list comes first, since a new item is counted against the first quota that it lies under."""
    return [f"{place}[+{quotas[place]}]" for place in sorted(quotas, key=len, reverse=True)]
