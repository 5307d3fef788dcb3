"""The shared code behind a failure: the helper that made a lax check, or the constant with a lax path."""

from __future__ import annotations

import ast
import inspect
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.proof.answering import judge_with
from taskkit.proof.findings import Exhibit, Finding
from taskkit.proof.instance import Instance
from taskkit.proof.report import Cause
from taskkit.sdk.roots import of_expected_change
from taskkit.workspace.source import class_attribute, parse_python


async def cause_of(instance: Instance, finding: Finding) -> Cause | None:
    if finding.lax_path:
        return _constant_with(instance, finding.lax_path)
    if finding.lax_checks and finding.exhibit:
        return await _helper_behind(instance, finding.exhibit, finding.lax_checks)
    return None


async def _helper_behind(instance: Instance, exhibit: Exhibit, fields: Sequence[str]) -> Cause | None:
    """The first function to return a check made it, unless it was told whether the check passes."""
    makers: dict[str, CodeType] = {}

    def watch(frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        is_told = "passed" in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        if event == "return" and not (is_told or code.co_name.startswith("<")):
            for check in result if type(result) is list else [result]:
                if type(check) is dict and "passed" in check and check.get("field") in fields:
                    makers.setdefault(check["field"], code)

    earlier = sys.getprofile()
    sys.setprofile(watch)
    try:
        await judge_with(instance, exhibit.end, exhibit.answer)
    finally:
        sys.setprofile(earlier)
    codes = set(makers.values())
    if len(codes) != 1:
        return None
    (code,) = codes
    layout, file = instance.session.layout, Path(code.co_filename)
    if code.co_qualname.startswith(f"{instance.ref.name}.") or not file.is_relative_to(layout.root):
        return None
    return Cause(kind="helper", name=code.co_qualname, file=layout.relative(file), line=code.co_firstlineno)


def _constant_with(instance: Instance, path: str) -> Cause | None:
    """Of the constants that the task's `expected_changes` names, the one that holds the path."""
    task_class = type(instance.task)
    owner = next((base for base in task_class.__mro__ if "expected_changes" in vars(base)), task_class)
    module = sys.modules.get(owner.__module__)
    for name in _names_in_allow_list(owner):
        entries = getattr(module, name, None)
        if not isinstance(entries, list | tuple):
            continue
        if path in (of_expected_change(str(entry), instance.task.apps) for entry in entries):
            return _definition_of(instance, name, entries)
    return None


def _names_in_allow_list(owner: type) -> Iterator[str]:
    try:
        module = parse_python(Path(inspect.getfile(owner)))
    except (TypeError, OSError, TaskkitError):
        return
    for node in module.body:
        if isinstance(node, ast.ClassDef) and node.name == owner.__name__:
            value = class_attribute(node, "expected_changes")
            yield from (each.id for each in (ast.walk(value) if value else ()) if isinstance(each, ast.Name))


def _definition_of(instance: Instance, name: str, value: object) -> Cause | None:
    layout = instance.session.layout
    for module in list(sys.modules.values()):
        held = getattr(module, "__dict__", {})
        if held.get(name) is not value or not held.get("__file__"):
            continue
        file = Path(held["__file__"])
        for node in parse_python(file).body:
            targets = getattr(node, "targets", [getattr(node, "target", None)])
            if any(isinstance(target, ast.Name) and target.id == name for target in targets):
                return Cause(kind="constant", name=name, file=layout.relative(file), line=node.lineno)
    return None
