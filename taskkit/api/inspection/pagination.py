"""Long lists, a part at a time."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Generic, TypeVar

from pydantic import BaseModel, Field

from taskkit.base.errors import TaskkitError

PAGE_CHARACTERS = 6_000

Item = TypeVar("Item")


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    total: int
    next_offset: int | None = Field(default=None, description="The `offset` of the rest, if there is more.")


def page_of(
    items: Sequence[Item], offset: int = 0, limit: int | None = None, *, characters: int = PAGE_CHARACTERS
) -> Page[Item]:
    """`limit` items from `offset`; with no limit, as many as fit in `characters` of JSON, but not none."""
    check_page(offset, limit, len(items))
    end = _end_of_fit(items, offset, characters) if limit is None else offset + limit
    return Page(
        items=list(items[offset:end]), total=len(items), next_offset=end if end < len(items) else None
    )


def check_page(offset: int, limit: int | None, total: int) -> None:
    if limit is not None and limit < 1:
        raise TaskkitError(f"a limit of {limit} shows nothing", remedy="Give 1 or more.")
    if not 0 <= offset < max(total, 1):
        raise TaskkitError(
            f"there is nothing at offset {offset}", remedy=f"Give an offset from 0 to {max(total - 1, 0)}."
        )


def _end_of_fit(items: Sequence[object], offset: int, characters: int) -> int:
    for end in range(offset, len(items)):
        item = items[end]
        data = item.model_dump(exclude_defaults=True) if isinstance(item, BaseModel) else item
        characters -= len(json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str)) + 1
        if characters < 0 and end > offset:
            return end
    return len(items)
