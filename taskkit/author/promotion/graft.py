"""Adding the statements of one module to another. What is there stays, and a clash gets a new name."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from itertools import count, islice

import libcst as cst

from taskkit.author.promotion.files import Files
from taskkit.author.promotion.imports import with_imports
from taskkit.author.promotion.renames import renamed, with_members_renamed
from taskkit.author.promotion.source import (
    Imported,
    Source,
    Statement,
    bound_by,
    code_of,
    global_names,
    is_docstring,
    meaning,
)

_BLANK = cst.EmptyLine(indent=False)

MayRename = Callable[[str, str], bool]
"""Whether every use of a class's member can be found, given the names of both."""


@dataclass(frozen=True)
class Graft:
    host: Source
    names: Mapping[str, str]
    """What each definition is called in the host."""
    members: Mapping[str, str]
    """The members of classes that got another name."""


def graft(
    donor: Source,
    host: Source,
    files: Files,
    *,
    may_rename: MayRename | None = None,
    attributes_in_use: Collection[str] = (),
) -> Graft:
    """The donor's imports must be right for the host's place.

    With `may_rename`, a class joins its namesake in the host. It then hides none of `attributes_in_use`.
    """
    donor = replace(donor, tree=cst.parse_module(_with_line_ends(donor.tree.code, host.tree.default_newline)))
    locals_, imports = _import_names(donor, host, files)
    tries: Counter[tuple[str, str]] = Counter()
    while True:
        names = {name: _numbered(name, tries[name, ""], donor) for name in donor.definitions}
        members = {
            member: _numbered(member, number, donor)
            for (owner, member), number in tries.items()
            if member and not tries[owner, ""]
        }
        fitted = _with_definitions_renamed(with_members_renamed(donor, members), members)
        fitted = renamed(fitted, locals_ | names)
        clash = _first_clash(fitted, host, names, members, may_rename, attributes_in_use)
        if clash is None:
            break
        tries[clash] += 1
    host = _with_statements(host, fitted)
    return Graft(with_imports(host, imports, files.suites), names, members)


def _with_line_ends(code: str, newline: str) -> str:
    return code.replace("\r\n", "\n").replace("\n", newline)


def _numbered(name: str, number: int, donor: Source) -> str:
    """The name itself for 0, then those that the donor has no use for."""
    joint = "" if name[:1].isupper() and not name.isupper() else "_"
    others = (other for each in count(2) if (other := f"{name}{joint}{each}") not in donor.words)
    return next(islice(others, number - 1, None)) if number else name


def _import_names(donor: Source, host: Source, files: Files) -> tuple[dict[str, str], dict[str, Imported]]:
    """What the host calls each thing that the donor imports, and the imports that it lacks."""
    held = {files.origin(imported): local for local, imported in host.imports.items()}
    names, lacking = {}, {}
    for local, imported in donor.imports.items():
        origin = files.origin(imported)
        if origin.module == host.name and origin.name:
            names[local] = origin.name
        elif origin in held and origin.name != "*":
            names[local] = held[origin]
        elif imported.module != "__future__" or _has_annotations(donor) or not host.definitions:
            options = (_numbered(local, number, donor) for number in count())
            names[local] = next(name for name in options if name not in host.globals)
            lacking[names[local]] = imported
    return names, lacking


def _has_annotations(source: Source) -> bool:
    nodes = ast.walk(source.syntax)
    return any(getattr(node, "annotation", None) or getattr(node, "returns", None) for node in nodes)


def _first_clash(
    fitted: Source,
    host: Source,
    names: Mapping[str, str],
    members: Mapping[str, str],
    may_rename: MayRename | None,
    attributes_in_use: Collection[str],
) -> tuple[str, str] | None:
    """The first definition, or member of one, whose name means something else in the host."""
    for old, name in names.items():
        own, other = fitted.definitions[name], host.definitions.get(name)
        if name not in host.globals or fitted.making_of(name) == host.making_of(name):
            continue
        if not (may_rename and name == old and _can_join(own, other)):
            return old, ""
        assert isinstance(own, cst.ClassDef) and isinstance(other, cst.ClassDef)
        held = _members(other)
        inherited = () if _bases(other) in ([], ["BaseApp"]) else attributes_in_use
        for member, line in _members(own).items():
            if meaning(line) != meaning(held[member]) if member in held else member in inherited:
                member = next((was for was, now in members.items() if now == member), member)
                return old, member if may_rename(old, member) else ""
    return None


def _can_join(own: Statement, other: Statement | None) -> bool:
    """Whether they have the same bases, or the first extends the second."""
    if not (isinstance(own, cst.ClassDef) and isinstance(other, cst.ClassDef)):
        return False
    is_plain = not (own.decorators or other.decorators) and isinstance(other.body, cst.IndentedBlock)
    return is_plain and _bases(own) in (_bases(other), [other.name.value])


def _bases(definition: cst.ClassDef) -> list[str]:
    return [code_of(base.value) for base in definition.bases]


def _members(definition: cst.ClassDef) -> dict[str, cst.CSTNode]:
    return {name: line for line in definition.body.body for name in bound_by(line)}


def _with_definitions_renamed(source: Source, members: Mapping[str, str]) -> Source:
    def fitted(line: cst.CSTNode) -> cst.CSTNode:
        if isinstance(line, cst.FunctionDef) and line.name.value in members:
            return line.with_changes(name=cst.Name(members[line.name.value]))
        return line

    return source.with_body(
        [
            line.with_deep_changes(line.body, body=[*map(fitted, line.body.body)])
            if isinstance(line, cst.ClassDef)
            else line
            for line in source.tree.body
        ]
    )


def _with_statements(host: Source, donor: Source) -> Source:
    """A constant that needs no definition goes above the first one, and the rest to the end."""
    body: list[Statement] = list(host.tree.body)
    held = set(host.definitions)
    below = set(held)
    for line, names in donor.makers.items():
        other = next((host.definitions[name] for name in names & donor.definitions.keys() & held), None)
        if isinstance(line, cst.ClassDef) and isinstance(other, cst.ClassDef):
            body[body.index(other)] = _joined(other, line)
        elif other:
            continue
        elif isinstance(line, cst.SimpleStatementLine) and below.isdisjoint(global_names(code_of(line))):
            first = (at for at, each in enumerate(body) if isinstance(each, cst.ClassDef | cst.FunctionDef))
            body.insert(next(first, len(body)), _spaced(line, 1))
        else:
            body.append(_spaced(line, 2))
            below |= names
    return host.with_body(body)


def _joined(other: cst.ClassDef, own: cst.ClassDef) -> cst.ClassDef:
    held = _members(other)
    lines = [line for line in own.body.body if not is_docstring(line) and bound_by(line) - held.keys()]
    new = [_spaced(line, 1) for line in lines if isinstance(line, cst.BaseStatement)]
    return other.with_changes(body=other.body.with_changes(body=[*other.body.body, *new]))


def _spaced(line: Statement, blanks: int) -> Statement:
    comments = [each for each in getattr(line, "leading_lines", ()) if each.comment]
    return line.with_changes(leading_lines=[*[_BLANK] * blanks, *comments])
