"""The accessors, samplers, checks and constants that exist for an app. They are read, and never run."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from taskkit.appmodel.traces import is_trace
from taskkit.base.errors import TaskkitError
from taskkit.lint.laxness import SEEKS_A_SUBSTRING, holds_records, seeks_a_substring
from taskkit.lint.project import Project
from taskkit.lint.tasks.state_data import StaticState
from taskkit.lint.tasks.state_trace import trace
from taskkit.proof.render.phrases import shortened
from taskkit.sdk.roots import of_expected_change
from taskkit.source.python import base_names, parse_python
from taskkit.state.paths import parse
from taskkit.workspace.catalog import Catalog, suite_folder_of
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.shared_code import shared_modules

HelperKind = Literal["class", "property", "method", "function", "sampler", "check", "constant"]

_CONSTANT_CHARACTERS = 100
_DOC_CHARACTERS = 160
_TASK_BASES = ("BaseTask", "CriteriaTask", "AnswerTask")

_Function = ast.FunctionDef | ast.AsyncFunctionDef


class Helper(BaseModel):
    name: str = Field(description="A member has its class in front: Clock.alarms.")
    kind: HelperKind
    signature: str
    doc: str = Field(default="", description="The first line of its docstring.")
    import_line: str
    file: str
    line: int
    shared: bool = Field(default=False, description="It serves every app.")
    lax: str | None = Field(default=None, description="Why a wrong run may pass a task that uses it.")


class Helpers(BaseModel):
    app: str
    helpers: list[Helper] = Field(description="The app's own come first.")
    unreadable: list[str] = Field(default=[], description="For each file that was left out, why.")


class HelperGroup(BaseModel):
    """The helpers that one import brings."""

    import_line: str
    file: str
    helpers: list[Helper]


def helpers_of(layout: Layout, app: str, *, find: str | None = None, kind: str | None = None) -> Helpers:
    """`find` keeps those whose signature or doc holds each of its words."""
    result = Helpers(app=app, helpers=[])
    sources: list[tuple[Path, str, Collection[str] | None, bool]] = [
        *((file, module, None, False) for file, module in _app_modules(layout, app)),
        *((shared.file, shared.imported_as, shared.names, True) for shared in shared_modules(layout)),
    ]
    state = StaticState(Project(layout))
    words = (find or "").casefold().split()
    for file, module, names, shared in sources:
        try:
            found = list(
                _Reader(module, layout.relative(file), shared, app, state).read(parse_python(file), names)
            )
        except RecursionError:
            result.unreadable.append(f"{layout.relative(file)}: the code nests too deeply")
        except TaskkitError as error:
            error.file = layout.relative(file)
            result.unreadable.append(str(error))
        else:
            result.helpers += [
                helper
                for helper in found
                if kind in (None, helper.kind)
                and all(word in f"{helper.signature} {helper.doc}".casefold() for word in words)
            ]
    return result


def grouped(helpers: Iterable[Helper]) -> list[HelperGroup]:
    """Neighbours in a file share one import line."""
    groups = []
    for file, neighbours in groupby(helpers, lambda helper: helper.file):
        members = list(neighbours)
        names = dict.fromkeys(helper.name.partition(".")[0] for helper in members)
        line = f"{members[0].import_line.rpartition(' ')[0]} {', '.join(names)}"
        groups.append(HelperGroup(import_line=line, file=file, helpers=members))
    return groups


def _app_modules(layout: Layout, app: str) -> list[tuple[Path, str]]:
    """The `app.py` of the app's own suite, then those of other suites that are about it."""
    modules = [
        (file, f"{root.package}.{file.parent.name}.app")
        for root in conventions_of(layout).task_roots
        for file in sorted(root.folder.glob("*/app.py"))
    ]
    known = {name.casefold() for name in (*layout.apps(), app)}
    own = [module for module in modules if module[0].parent.name.casefold() == app.casefold()]
    others = [module for module in modules if module[0].parent.name.casefold() not in known]
    if others:
        about = {suite_folder_of(task.file) for task in Catalog(layout).tasks() if app in task.apps}
        others = [module for module in others if module[0].parent in about]
    return [*own, *others]


class _Reader:
    def __init__(self, module: str, file: str, shared: bool, app: str, state: StaticState) -> None:
        self._app, self._state = app, state
        self._module, self._file, self._shared = module, file, shared

    def read(self, tree: ast.Module, wanted: Collection[str] | None) -> Iterator[Helper]:
        for helper in self._body(tree.body, owner=None):
            names = helper.name.split(".")
            is_public = not any(name.startswith("_") for name in names)
            if is_public and (wanted is None or names[0] in wanted):
                yield helper

    def _body(self, body: list[ast.stmt], owner: str | None) -> Iterator[Helper]:
        prefix = f"{owner}." if owner else ""
        for node in body:
            match node:
                case ast.ClassDef() if not owner:
                    yield self._helper(node.name, "class", _class_signature(node), node)
                    # A task class is for deriving from, and has a manual of its own.
                    if {node.name, *base_names(node)}.isdisjoint(_TASK_BASES):
                        yield from self._body(node.body, node.name)
                case ast.FunctionDef() | ast.AsyncFunctionDef() if not _is_decorated(
                    node, "setter", "overload"
                ):
                    kind = _kind_of(node, is_member=bool(owner))
                    signature = _signature(node, prefix, is_property=kind == "property")
                    yield self._helper(prefix + node.name, kind, signature, node)
                case (
                    ast.Assign(targets=[ast.Name(id=name)], value=value)
                    | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                ) if name.isupper() and len(name) > 1:
                    signature = f"{prefix}{name} = {shortened(ast.unparse(value), _CONSTANT_CHARACTERS)}"
                    yield self._helper(prefix + name, "constant", signature, node)
                case ast.AnnAssign(target=ast.Name(id=name), annotation=annotation) if owner:
                    yield self._helper(
                        prefix + name, "property", f"{prefix}{name}: {ast.unparse(annotation)}", node
                    )

    def _why_lax(self, name: str, node: ast.stmt) -> str | None:
        if isinstance(node, ast.FunctionDef):
            return SEEKS_A_SUBSTRING if seeks_a_substring(node) else None
        entries = getattr(getattr(node, "value", None), "elts", ()) if "CHANGES" in name else ()
        for entry in (each.value for each in entries if isinstance(getattr(each, "value", None), str)):
            with suppress(TaskkitError):
                path = of_expected_change(entry, [self._app])
                if not is_trace(path) and holds_records(trace(self._state, parse(path)).values):
                    return f"{entry!r} excuses any change to any of its records"
        return None

    def _helper(self, name: str, kind: HelperKind, signature: str, node: ast.stmt) -> Helper:
        doc = ast.get_docstring(node) if isinstance(node, ast.ClassDef | _Function) else None
        return Helper(
            name=name,
            kind=kind,
            signature=signature,
            doc=shortened((doc or "").strip().partition("\n")[0], _DOC_CHARACTERS),
            import_line=f"from {self._module} import {name.partition('.')[0]}",
            file=self._file,
            line=node.lineno,
            shared=self._shared,
            lax=self._why_lax(name, node),
        )


def _is_decorated(function: _Function, *names: str) -> bool:
    return any(ast.unparse(decorator).rpartition(".")[2] in names for decorator in function.decorator_list)


def _kind_of(function: _Function, *, is_member: bool) -> HelperKind:
    if _is_decorated(function, "property", "cached_property"):
        return "property"
    if function.name.startswith("sample_") or [arg.arg for arg in function.args.args][-1:] == ["rng"]:
        return "sampler"
    if function.name.startswith("check_"):
        return "check"
    return "method" if is_member else "function"


def _class_signature(definition: ast.ClassDef) -> str:
    bases = ", ".join(base_names(definition))
    return f"class {definition.name}" + (f"({bases})" if bases else "")


def _signature(function: _Function, prefix: str, *, is_property: bool) -> str:
    """As it is called, so without `self`."""
    returned = ast.unparse(function.returns) if function.returns else ""
    if is_property:
        return f"{prefix}{function.name}: {returned}".removesuffix(": ")
    arguments = ast.unparse(function.args)
    if prefix and not _is_decorated(function, "staticmethod"):
        arguments = arguments.partition(", ")[2]
    start = "async " * isinstance(function, ast.AsyncFunctionDef)
    return f"{start}{prefix}{function.name}({arguments}) -> {returned}".removesuffix(" -> ")
