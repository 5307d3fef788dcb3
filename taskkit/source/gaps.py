"""What stands in data for the parts that reading could not give."""

from __future__ import annotations

from enum import Enum
from typing import Any


class Gap(Enum):
    UNKNOWN = "unknown"
    """The data does not say."""
    NO_MATCH = "no match"
    """The data says that there is no such element."""


UNKNOWN, NO_MATCH = Gap.UNKNOWN, Gap.NO_MATCH


class Incomplete(dict[str, Any]):
    """An object that may have further keys."""
