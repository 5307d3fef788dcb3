"""The plain values of a state that a patch can set."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from taskkit.state.diff import identity_key
from taskkit.state.paths import Filter, Key, Segment

_PLAIN_KEY = re.compile(r"[^_.\[\]{}*][^.\[\]{}*]*")
_PLAIN_ID = re.compile(r'[^\[\]{}"\n]+')


def leaves(node: Any, path: tuple[Segment, ...] = ()) -> Iterator[tuple[tuple[Segment, ...], Any]]:
    """Each text, number and flag with its path of keys and filters. Ids and `_private` keys are left out."""
    if isinstance(node, dict):
        own_id = path[-1].field if path and isinstance(path[-1], Filter) else None
        for key, value in node.items():
            if key != own_id and _PLAIN_KEY.fullmatch(key):
                yield from leaves(value, (*path, Key(key)))
    elif isinstance(node, list):
        if (
            (key := identity_key(node))
            and path
            and isinstance(path[-1], Key)
            and path[-1].name.isidentifier()
        ):
            for record in node:
                if isinstance(record, dict) and _PLAIN_ID.fullmatch(str(record.get(key, ""))):
                    yield from leaves(record, (*path, Filter(key, str(record[key]))))
    elif node is not None:
        yield path, node
