"""Names for the items of a page that are no records of a list, such as the entries of a table by id."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from taskkit.author.items import MAX_NAME_LENGTH, Pick, nameable, scalar_fields
from taskkit.author.plan import Item, Items
from taskkit.codegen.names import words
from taskkit.crawl.walk import Walk
from taskkit.generation.learning.bench import Bench
from taskkit.generation.learning.pages import is_name

_NAMING_WORDS = ("title", "name", "nickname", "username", "content", "text")
_DEEPEST_TABLE = 5


def named_entries(bench: Bench, pick: Pick, labelled: Items | None, walk: Walk) -> Items:
    """By what the state calls each, if the page shows that. Else by labels that are really names."""
    offered = [control.params.get(pick.key) for control in pick.page.tagged(pick.step.id)]
    stored = nameable(
        [Item(each, _stored_name(bench, each, pick.page)) for each in dict.fromkeys(offered) if each]
    )
    if any(str(each.id) == pick.value for each in stored):
        return Items("entry", stored)
    members = [each for each in (labelled.members if labelled else ()) if is_name(bench, each.name)]
    # The only button of its kind is labelled with what it does, unless the next page has those words too.
    arrival = next((hop for hop in walk.hops if hop.origin is pick.page), walk)
    opens_it = arrival.sight.route != pick.page.sight.route
    return Items(
        "entry",
        tuple(each for each in members if len(members) > 1 or (opens_it and each.name in arrival.texts)),
    )


def _stored_name(bench: Bench, item_id: object, page: Walk) -> str:
    fields = [field for record in _records(bench.state, str(item_id)) for field in scalar_fields(record, 1)]
    shown = [(key, value) for key, value in fields if value in page.texts and len(value) <= MAX_NAME_LENGTH]
    return next((value for word in _NAMING_WORDS for key, value in shown if word in words(key)), "")


def _records(node: Any, item_id: str, depth: int = _DEEPEST_TABLE) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict) and str(node.get("id")) == item_id:
        yield node
    elif depth and isinstance(node, dict | list):
        for inner in node.values() if isinstance(node, dict) else node:
            yield from _records(inner, item_id, depth - 1)
