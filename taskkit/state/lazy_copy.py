"""Lending a state to code that may change it. Only the parts that the code reaches for are copied."""

from __future__ import annotations

import marshal
from collections.abc import Iterator, Mapping
from copy import deepcopy
from types import MappingProxyType
from typing import Any

# The state, its `apps` and `os`, and each app or section of those.
_LAZY_LEVELS = 3


def lend(state: dict[str, Any]) -> dict[str, Any]:
    """As good as a deep copy, so long as `state` itself is left as it is."""
    return _Loan.of(state, _LAZY_LEVELS)


def settled(value: Any) -> Any:
    """A lent state as plain dicts, only to be read: what was never reached for is the lender's own."""
    if not isinstance(value, _Loan):
        return value
    return {key: settled(held) for key, held in dict.items(value)}


def copied(value: Any) -> Any:
    """A deep copy that is quick for JSON data."""
    try:
        return marshal.loads(marshal.dumps(value))
    except ValueError:
        return deepcopy(value)


class _Loan(dict[str, Any]):
    """Holds the lender's values, and puts a copy in the place of each before it lets it out."""

    # It is made as a dict is, since code such as `dataclasses.asdict` calls the type of what it copies.
    _lender: Mapping[str, Any] = MappingProxyType({})
    _levels = 0

    @classmethod
    def of(cls, lender: dict[str, Any], levels: int) -> _Loan:
        loan = cls(lender)
        loan._lender, loan._levels = lender, levels
        return loan

    def __getitem__(self, key: str) -> Any:
        held = super().__getitem__(key)
        if not (isinstance(held, dict | list) and held is self._lender.get(key)):
            return held
        if self._levels > 1 and isinstance(held, dict):
            self[key] = _Loan.of(held, self._levels - 1)
        else:
            self[key] = copied(held)
        return super().__getitem__(key)

    def __iter__(self) -> Iterator[str]:
        """With this overridden, `dict(loan)`, `{**loan}`, `|` and `copy` go through `__getitem__`."""
        return super().__iter__()

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def setdefault(self, key: str, default: Any = None) -> Any:
        super().setdefault(key, default)
        return self[key]

    def pop(self, key: str, *default: Any) -> Any:
        self.get(key)
        return super().pop(key, *default)

    def popitem(self) -> tuple[str, Any]:
        self._copy_all()
        return super().popitem()

    def values(self) -> Any:
        self._copy_all()
        return super().values()

    def items(self) -> Any:
        self._copy_all()
        return super().items()

    def _copy_all(self) -> None:
        for key in self:
            self.get(key)
