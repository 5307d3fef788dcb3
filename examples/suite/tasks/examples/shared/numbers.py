"""Reading and comparing numbers."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal
from typing import Any

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")

_RELATIVE_TOLERANCE = Decimal("1e-6")
_LEAST_TOLERANCE = Decimal("1e-9")
# However large the number, being off by a unit or a cent is wrong.
_GREATEST_TOLERANCE = Decimal("1e-4")


def to_number(value: Any) -> Decimal | None:
    """The finite number that the whole value spells, with or without thousands separators."""
    if isinstance(value, bool):
        return Decimal(value)
    text = unicodedata.normalize("NFKC", str(value)).strip().replace("\N{MINUS SIGN}", "-")
    try:
        number = Decimal(text.replace(",", "") if _GROUPED.fullmatch(text) else text)
    except ArithmeticError:
        return None
    return number if number.is_finite() else None


def match_number(expected: Any, actual: Any) -> bool:
    """Whether both are the same number, rounding errors aside."""
    wanted, given = to_number(expected), to_number(actual)
    if wanted is None or given is None:
        return False
    try:
        tolerance = min(max(abs(wanted) * _RELATIVE_TOLERANCE, _LEAST_TOLERANCE), _GREATEST_TOLERANCE)
        return abs(wanted - given) <= tolerance
    except ArithmeticError:  # an exponent beyond any real answer
        return False
