"""HTML built as a tree, so that text can never become markup."""

from __future__ import annotations

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from taskkit.proof.render.wording import printable

Child = Element | str | None | Iterable["Child"]


def tag(name: str, /, *children: Child, **attributes: str | None) -> Element:
    """`tag("p.note.wide", "text", data_kind="x")` is `<p class="note wide" data-kind="x">text</p>`."""
    name, *classes = name.split(".")
    element = Element(name, {"class": " ".join(classes)} if classes else {})
    for key, value in attributes.items():
        if value is not None:
            element.set(key.replace("_", "-"), printable(value))
    _append(element, children)
    return element


def _append(parent: Element, child: Child) -> None:
    if isinstance(child, Element):
        parent.append(child)
    elif isinstance(child, str) and len(parent):
        parent[-1].tail = (parent[-1].tail or "") + printable(child)
    elif isinstance(child, str):
        parent.text = (parent.text or "") + printable(child)
    elif child is not None:
        for item in child:
            _append(parent, item)
