"""The names by which an instruction can call records."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from taskkit.appmodel.world import MAX_TITLE_LENGTH, TITLE_WORDS, Record, fields_of
from taskkit.base.names import words
from taskkit.state.paths import lookup

# What MobileGym's paths, which cannot escape, would misread.
_UNSAFE_IN_PATH = re.compile(r"[\[\]{}:*=\n]")
_SERIAL_NUMBER = re.compile(r"[0-9]{12}")


def name_field(record: Record, records: Sequence[Record], key: str, shown: Collection[str]) -> str | None:
    """The field by which pages with these texts call the record."""

    def merit(field: str) -> tuple[bool, bool, int, int]:
        names = nameable({other.get(key): lookup(other, field) for other in records})
        is_named_so = bool(TITLE_WORDS & {*words(field.rpartition(".")[2])})
        return 2 * len(names) > len(records), is_named_so, len(names), -field.count(".")

    texts = ((field, value) for field, value in fields_of(record, depth=2) if isinstance(value, str))
    fields = [
        field for field, text in texts if field != key and text in shown and not _SERIAL_NUMBER.search(text)
    ]
    return max(fields, key=merit, default=None)


def nameable(names: Mapping[Any, Any]) -> dict[Any, str]:
    """Of names by id, those that an instruction can say without doubt, and a state path without escapes."""
    counts = Counter(name.strip().casefold() for name in names.values() if isinstance(name, str))
    return {
        own: name
        for own, name in names.items()
        if isinstance(name, str)
        and 0 < len(name.strip()) <= MAX_TITLE_LENGTH
        and name.isprintable()
        and counts[name.strip().casefold()] == 1
        and type(own) in (str, int)
        and not _UNSAFE_IN_PATH.search(str(own))
    }
