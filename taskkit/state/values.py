"""Equality as JSON has it: 2 is 2.0, but true is not 1."""

from __future__ import annotations

import marshal
from collections.abc import Hashable
from typing import Any


def same(left: Any, right: Any) -> bool:
    """Python's equality, except that a boolean equals no number, at any depth."""
    return left is right or (left == right and _booleans_agree(left, right))


def _booleans_agree(left: Any, right: Any) -> bool:
    """Whether two values that Python calls equal have their booleans in the same places."""
    if not isinstance(left, dict | list | tuple):
        return isinstance(left, bool) == isinstance(right, bool)
    if left is right or _are_stored_alike(left, right):
        return True
    if isinstance(left, dict):
        return all(_booleans_agree(item, right[key]) for key, item in left.items())
    return all(map(_booleans_agree, left, right))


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
