"""Where source code names a transition or an action."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from taskkit.nav.code.files import SourceFile, Spot
from taskkit.nav.code.values import Values
from taskkit.source.script import (
    FUNCTIONS,
    arguments_of,
    callee_name,
    parts_of,
    string_of,
    text_of,
    wrapped_in,
)

Kind = Literal["transition", "action"]

BINDERS = {"bindTap": "tap", "bindLongPress": "longPress", "bindDoubleTap": "doubleTap"}
GAP = "\0"
"""Stands in an id for a part that is only known at run time."""

# Each starts with a fixed word, which a regular expression finds many times faster than a choice of words.
_CALLS = [
    re.compile(word + rb"\s*(?:[<(]|as \w+\)\()") for word in (b"go", rb"bind(?:Tap|LongPress|DoubleTap)")
]
_KIT_CALLS = [re.compile(word + rb"\s*\(") for word in (b"act", b"input", b"settingRow", b"optionRows")]
_TAG = re.compile(rb"""data-(action|trigger)(?=['"]?\s*[=:])""")
_MAX_SPELLINGS = 200


@dataclass(frozen=True)
class Use:
    """A control made at `site` with the id written at `literal`, by the function or attribute `binder`."""

    id: str
    kind: Kind
    binder: str
    site: Spot
    literal: Spot

    @property
    def shown(self) -> str:
        return self.id.replace(GAP, "${…}")


def sites(file: SourceFile, values: Values, *, with_kit: bool) -> Iterator[list[Use]]:
    """The uses at each place that makes a control. None are known where its id cannot be followed."""
    for pattern in (*_CALLS, *(_KIT_CALLS if with_kit else ())):
        for match in pattern.finditer(file.text):
            if file.text[match.start() - 1 : match.start()].isalnum():
                continue
            name = file.node_at(match.start())
            call = name.parent.parent if name.parent and name.type == "property_identifier" else name.parent
            while call and wrapped_in(call):  # as in `(bindTap as any)(...)`
                call = call.parent
            if call and call.type == "call_expression" and _makes_control(site := Spot(file, call), values):
                yield list(_call_uses(site, values))
    for match in _TAG.finditer(file.text):
        name = file.node_at(match.start())
        holder = name.parent.parent if name.parent and name.type == "string_fragment" else name.parent
        if (
            holder
            and holder.type in ("jsx_attribute", "pair")
            and parts_of(holder)[0].end_byte > match.start()
        ):
            site = Spot(file, holder)
            kind: Kind = "action" if match[1] == b"action" else "transition"
            yield list(_uses(site, kind, match[0].decode(), values.of(site.at(parts_of(holder)[-1])), values))


def _makes_control(call: Spot, values: Values) -> bool:
    name, function = callee_name(call.node), call.node.child_by_field_name("function")
    if function is None or not arguments_of(call.node):
        return False
    if name in BINDERS:
        return True
    if owner := function.child_by_field_name("object"):
        return name in ("go", "act", "input") and (
            text_of(owner) == "page" or (name == "go" and _navigates(text_of(owner)))
        )
    # A function of the app's own that happens to have such a name is followed as any other.
    homes = [value.file for value in values.of(call.at(function)) if value.node.type in FUNCTIONS]
    if name == "go":
        return call.file not in homes  # the real one comes from a hook in another file
    return name in ("act", "input", "settingRow", "optionRows") and not homes


def _navigates(owner: str) -> bool:
    return not re.search("history|navigator|router", owner, re.IGNORECASE)


def _call_uses(call: Spot, values: Values) -> Iterator[Use]:
    name = callee_name(call.node)
    index = {"settingRow": 2, "optionRows": 1}.get(name, 0)
    given = [
        value for node in arguments_of(call.node)[index : index + 1] for value in values.of(call.at(node))
    ]
    if name == "optionRows":
        given = [found for table in given for row in values.items(table) for found in values.field(row, "1")]
    yield from _uses(call, "transition" if name == "go" or name in BINDERS else "action", name, given, values)
    for spec in given if name in BINDERS else ():
        is_action = any(string_of(kind.node) == "action" for kind in values.field(spec, "kind"))
        yield from _uses(
            call, "action" if is_action else "transition", name, values.field(spec, "id"), values
        )


def _uses(site: Spot, kind: Kind, binder: str, literals: list[Spot], values: Values) -> Iterator[Use]:
    for literal in literals:
        for spelling in spellings(literal, values):
            # `system.back` and its like belong to the phone.
            if spelling.strip(GAP + ".") and not spelling.startswith("system."):
                yield Use(spelling, kind, binder, site, literal)


def spellings(literal: Spot, values: Values, depth: int = 3) -> list[str]:
    """The texts that a string, a template or a sum of strings may be."""
    node = literal.node
    if (text := string_of(node)) is not None:
        return [text]
    if node.type not in ("template_string", "binary_expression"):
        return []
    texts = [""]
    for part in parts_of(node):
        if part.type in ("string_fragment", "escape_sequence"):
            endings = [text_of(part)]
        else:
            inner = parts_of(part) if part.type == "template_substitution" else [part]
            found = [value for node in inner if depth for value in values.of(literal.at(node))]
            endings = [text for value in found for text in spellings(value, values, depth - 1)]
        if not endings or len(texts) * len(endings) > _MAX_SPELLINGS:
            endings = [GAP]
        texts = list(dict.fromkeys(text + ending for text in texts for ending in endings))
    return texts


def matching(spelling: str, ids: set[str]) -> set[str]:
    """The ids that a spelling may turn out to be."""
    if GAP not in spelling:
        return {spelling} & ids
    first, *middle, last = spelling.split(GAP)
    return {
        name
        for name in ids
        if name.startswith(first) and name.endswith(last) and all(part in name for part in middle)
    }
