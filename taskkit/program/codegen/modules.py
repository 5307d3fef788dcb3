"""Editing Python modules with libcst: imports, class attributes and methods."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import libcst as cst

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.source.python_literals import docstring

Imports = Iterable[tuple[str, str]]


def parse_module(file: Path) -> cst.Module:
    """A module whose `bytes` are the file's again, line ends and comments included."""
    read_text(file)  # says why, if the file is missing, too large or not text
    try:
        return cst.parse_module(file.read_bytes())
    except (cst.ParserSyntaxError, SyntaxError, UnicodeError) as error:
        line = getattr(error, "editor_line", None)
        raise TaskkitError("not valid Python", file=file, line=line, remedy="Correct the syntax.") from error


def import_lines(imports: Imports) -> str:
    """`from` imports in the order and the blocks of isort: standard, other, relative."""
    names: dict[str, set[str]] = {}
    for module, name in imports:
        names.setdefault(module, set()).add(name)
    blocks: list[list[str]] = [[], [], []]
    for module in sorted(names):
        block = 0 if module in sys.stdlib_module_names else 2 if module.startswith(".") else 1
        ordered = sorted(names[module], key=lambda name: (not (name.isupper() and len(name) > 1), name))
        blocks[block].append(f"from {module} import {', '.join(ordered)}\n")
    return "\n".join("".join(block) for block in blocks if block)


def with_import(module: cst.Module, source: str, name: str, alias: str | None = None) -> cst.Module:
    from libcst.codemod import CodemodContext  # slower to load than the rest of libcst
    from libcst.codemod.visitors import AddImportsVisitor

    context = CodemodContext()
    AddImportsVisitor.add_needed_import(context, source, name, alias)
    return AddImportsVisitor(context).transform_module(module)


def find_class(module: cst.Module, name: str | None = None) -> cst.ClassDef | None:
    """The top-level class of that name, or the first one."""
    classes = (node for node in module.body if isinstance(node, cst.ClassDef))
    return next((node for node in classes if name in (None, node.name.value)), None)


def defined_name(statement: cst.CSTNode) -> str | None:
    """The name that a function, a class or a plain assignment binds."""
    match statement:
        case cst.FunctionDef(name=name) | cst.ClassDef(name=name):
            return name.value
        case cst.SimpleStatementLine(body=[cst.Assign(targets=[cst.AssignTarget(cst.Name(value))])]):
            return value
    return None


def fill_class(
    template: cst.ClassDef,
    *,
    name: str,
    base: str,
    doc: str,
    attributes: Mapping[str, str],
    methods: Sequence[str],
) -> cst.ClassDef:
    """The template's class with these attributes, in the template's order. An unfilled `...` is dropped."""
    unused = dict(attributes)
    head: list[cst.CSTNode] = [cst.parse_statement(docstring(doc))]
    tail: list[cst.CSTNode] = []
    for statement in template.body.body[1 if template.get_docstring() else 0 :]:
        if not isinstance(statement, cst.SimpleStatementLine):
            tail.append(statement)
        elif (attribute := defined_name(statement)) in unused:
            value = cst.parse_expression(unused.pop(attribute))
            head.append(statement.with_deep_changes(statement.body[0], value=value))
        elif not _is_hole(statement):
            head.append(statement)
    head += [cst.parse_statement(f"{attribute} = {source}") for attribute, source in unused.items()]
    tail += [cst.parse_statement(method) for method in methods]
    return template.with_changes(
        name=cst.Name(name),
        bases=[cst.Arg(cst.Name(base))],
        body=template.body.with_changes(body=[*head, *tail]),
    )


def _is_hole(statement: cst.SimpleStatementLine) -> bool:
    match statement.body:
        case [cst.Assign(value=cst.Ellipsis())]:
            return True
    return False


def formatted(source: str, destination: Path) -> str:
    """`source` as ruff lays it out, under the settings that hold where the file will lie."""
    command = [
        sys.executable,
        "-P",
        "-m",
        "ruff",
        "format",
        "--no-cache",
        "--stdin-filename",
        str(destination),
    ]
    for extra in ([], ["--isolated"]):  # settings that ruff rejects should not stop a task from being written
        result = subprocess.run([*command, *extra], input=source.encode(), capture_output=True, check=False)
        if result.returncode == 0:
            return result.stdout.decode().replace("\r\n", "\n")
    raise TaskkitError(
        f"ruff could not format the new code: {result.stderr.decode(errors='replace').strip()}",
        remedy="Reinstall taskkit, which brings ruff with it.",
    )
