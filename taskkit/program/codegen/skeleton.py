"""Filling a code template's class, and laying it out as a file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import libcst as cst

from taskkit.base.errors import TaskkitError
from taskkit.program.codegen.modules import (
    Imports,
    defined_name,
    fill_class,
    find_class,
    formatted,
    import_lines,
    parse_module,
)
from taskkit.source.python_literals import literal

TEMPLATES = Path(__file__).parent / "templates"

# By MobileGym's conventions a file is named after its class, and a task is declared in class attributes.
_HEADER = "# ruff: noqa: N999, RUF012\n"


def load_skeleton(template: Path) -> cst.ClassDef:
    skeleton = find_class(parse_module(template))
    if skeleton is None:
        raise TaskkitError("the code template holds no class", file=template, remedy="Add the task's class.")
    return skeleton


def fixed_attributes(skeleton: cst.ClassDef) -> set[str | None]:
    """Those that a code template gives a value itself."""
    return {defined_name(line) for line in skeleton.body.body if not _code(line).endswith("...")}


def render_class(
    skeleton: cst.ClassDef,
    *,
    name: str,
    base: str,
    doc: str,
    attributes: Mapping[str, object],
    methods: Sequence[str],
    imports: Imports,
    destination: Path,
) -> str:
    imports = list(imports)
    if name in (imported for _, imported in imports):
        raise TaskkitError(
            f"the task's file needs the name {name!r} for an import", remedy="Rename the task."
        )
    sources = {attribute: literal(value) for attribute, value in attributes.items()}
    definition = fill_class(skeleton, name=name, base=base, doc=doc, attributes=sources, methods=methods)
    return formatted(f"{_HEADER}{import_lines(imports)}\n\n{_code(definition)}\n", destination)


def scope_of(apps: Sequence[str]) -> str:
    return f"S{min(len(apps), 3)}"


def _code(node: cst.CSTNode) -> str:
    return cst.Module([]).code_for_node(node).strip()
