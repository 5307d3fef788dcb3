"""Giving other names to what a module binds, and pointing its imports to where things have moved."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import libcst as cst
from libcst import matchers
from libcst.metadata import Assignment, MetadataWrapper, ScopeProvider

from taskkit.author.promotion.source import Imported, Source
from taskkit.base.errors import TaskkitError
from taskkit.workspace.suite_layout import SuiteLayout

Relocation = Callable[[Imported], Imported]


def renamed(source: Source, names: Mapping[str, str]) -> Source:
    """Top-level names are changed wherever they are meant, and not where a local one hides them."""
    names = {old: new for old, new in names.items() if old != new}
    if not names:
        return source
    scope = MetadataWrapper(source.tree, unsafe_skip_copy=True).resolve(ScopeProvider)[source.tree]
    assert scope is not None
    changes: dict[cst.CSTNode, cst.CSTNode] = {}
    for assignment in scope.assignments:
        if not isinstance(assignment, Assignment) or (new := names.get(assignment.name)) is None:
            continue
        node = assignment.node
        for name in (node, getattr(node, "name", None), *(access.node for access in assignment.references)):
            if isinstance(name, cst.Name):
                changes[name] = name.with_changes(value=new)
        if isinstance(node, cst.Import | cst.ImportFrom) and not isinstance(node.names, cst.ImportStar):
            for alias in node.names:
                if (alias.evaluated_alias or alias.evaluated_name) == assignment.name:
                    changes[alias] = _alias(alias, alias.evaluated_name, new)
    return with_nodes_replaced(source, changes)


def with_members_renamed(source: Source, members: Mapping[str, str]) -> Source:
    """Every `.old` becomes `.new`."""
    changes: dict[cst.CSTNode, cst.CSTNode] = {}
    for node in matchers.findall(source.tree, matchers.Attribute()) if members else ():
        name = cst.ensure_type(node, cst.Attribute).attr
        if name.value in members:
            changes[name] = name.with_changes(value=members[name.value])
    return with_nodes_replaced(source, changes)


def relinked(source: Source, file: Path, suites: SuiteLayout, relocation: Relocation) -> Source:
    """The module as it must be in `file`, once what it imports is where `relocation` says."""
    follows = {
        local: new.name
        for local, old in source.imports.items()
        if local == old.name and (new := relocation(old)).name and new.name not in source.words
    }
    source = renamed(source, follows)
    moved = Source(file, suites.module_of(file), source.tree)
    changes: dict[cst.CSTNode, cst.CSTNode] = {}
    for node in matchers.findall(source.tree, matchers.ImportFrom()):
        statement = cst.ensure_type(node, cst.ImportFrom)
        module = source.module_in(statement)
        aliases = [] if isinstance(statement.names, cst.ImportStar) else list(statement.names)
        places = [relocation(Imported(module, name)) for name in [a.evaluated_name for a in aliases] or "*"]
        if len({place.module for place in places}) > 1:
            raise TaskkitError(
                f"only some of what is imported from {module} moves with the task",
                file=suites.layout.relative(source.file),
                remedy="Import each name on a line of its own.",
            )
        new_statement = statement
        if places[0].module != moved.module_in(statement):
            spelling = suites.spelled(places[0].module, file) if statement.relative else places[0].module
            line = cst.parse_statement(f"from {spelling} import _")
            spelt = cst.ensure_type(cst.ensure_type(line, cst.SimpleStatementLine).body[0], cst.ImportFrom)
            new_statement = statement.with_changes(module=spelt.module, relative=spelt.relative)
        names = [
            _alias(alias, place.name or "", alias.evaluated_alias or alias.evaluated_name)
            for alias, place in zip(aliases, places, strict=False)
        ]
        changes[statement] = new_statement.with_changes(names=names) if names else new_statement
    return with_nodes_replaced(moved, changes)


def with_nodes_replaced(source: Source, changes: Mapping[cst.CSTNode, cst.CSTNode]) -> Source:
    return replace(source, tree=source.tree.visit(_Replacer(changes))) if changes else source


def _alias(alias: cst.ImportAlias, name: str, local: str) -> cst.ImportAlias:
    if (name, local) == (alias.evaluated_name, alias.evaluated_alias or alias.evaluated_name):
        return alias
    asname = None if name == local else cst.AsName(cst.Name(local))
    return alias.with_changes(name=cst.parse_expression(name), asname=asname)


class _Replacer(cst.CSTTransformer):
    def __init__(self, changes: Mapping[cst.CSTNode, cst.CSTNode]) -> None:
        super().__init__()
        self._changes = changes

    def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> cst.CSTNodeT:
        return self._changes.get(original_node, updated_node)  # type: ignore[return-value]
