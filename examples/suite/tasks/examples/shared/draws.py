"""Samplers for `parameters`. Each gives a function of the state and the task's seeded generator."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from .places import items_of, read

Sampler = Callable[[Any, Random], Any]


def one_record(
    path: str,
    fields: Mapping[str, str],
    key: str | None = None,
    among: Sequence[Any] = (),
    where: Callable[[Any], Any] = bool,
) -> Sampler:
    """One of the app's own records, of those that have one of `among` under `key` and pass `where`."""

    def sample(state: Any, rng: Random) -> dict[str, Any]:
        listed = (each for each in items_of(read(state, path)) if key is None or read(each, key) in among)
        record = rng.choice([each for each in listed if where(each)])
        return {parameter: read(record, field) for parameter, field in fields.items()}

    return sample


def one_of(rows: Sequence[Mapping[str, Any]]) -> Sampler:
    """Values that go together."""
    return lambda state, rng: dict(rng.choice(rows))


def some_text(*parts: Sequence[str]) -> Sampler:
    """One choice from each list, joined."""
    return lambda state, rng: "".join(rng.choice(choices) for choices in parts)


def some_digits(pattern: str) -> Sampler:
    """The pattern with a digit from 1 to 9 for each #."""
    return lambda state, rng: "".join(str(rng.randint(1, 9)) if sign == "#" else sign for sign in pattern)


def some_number(low: int, high: int) -> Sampler:
    return lambda state, rng: rng.randint(low, high)
