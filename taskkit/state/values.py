"""Equality as JSON has it: 2 is 2.0, but true is not 1."""

from __future__ import annotations

import marshal
from collections.abc import Hashable
from typing import Any


def same(left: Any, right: Any) -> bool:
    """Python's equality, except that a boolean equals no number, at any depth."""
    if left is right:
        return True
    if left != right:
        return False
    return _are_stored_alike(left, right) or fingerprint(left) == fingerprint(right)


def _are_stored_alike(left: Any, right: Any) -> bool:
    """This settles nearly every case without a walk in Python. Version 2 writes no references."""
    try:
        return marshal.dumps(left, 2) == marshal.dumps(right, 2)
    except ValueError:
        return False


def fingerprint(value: Any) -> Hashable:
    """A stand-in that can be hashed, and is equal for values that are the same."""
    if isinstance(value, dict):
        return frozenset((key, fingerprint(item)) for key, item in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(fingerprint, value))
    if isinstance(value, bool):
        return bool, value
    return value if isinstance(value, Hashable) else repr(value)
