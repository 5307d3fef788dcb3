"""The shared code behind a failure: the helper that made a lax check, or the constant with a lax path."""

from __future__ import annotations

import ast
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.proof.findings import Exhibit, Finding
from taskkit.proof.instance import Instance
from taskkit.proof.report import Cause
from taskkit.proof.true_answer import judge_with
from taskkit.sdk.roots import of_expected_change
from taskkit.source.python import class_attribute, parse_python


async def cause_of(instance: Instance, finding: Finding) -> Cause | None:
    if finding.lax_path:
        return _constant_with(instance, finding.lax_path)
    if finding.lax_checks and finding.exhibit:
        return await _helper_behind(instance, finding.exhibit, finding)
    return None


async def _helper_behind(instance: Instance, exhibit: Exhibit, finding: Finding) -> Cause | None:
    """The matcher that took the wrong text, or else the function that made the lax checks."""
    watcher = _Watcher(finding)
    earlier = sys.getprofile()
    sys.setprofile(watcher.see)
    try:
        await judge_with(instance, exhibit.end, exhibit.answer)
    finally:
        sys.setprofile(earlier)
    makers = set(watcher.makers.values())
    layout = instance.session.layout
    for code, argument in [*watcher.matchers(), *((each, None) for each in makers if len(makers) == 1)]:
        file = Path(code.co_filename)
        if file.is_relative_to(layout.root) and not code.co_qualname.startswith(f"{instance.ref.name}."):
            return Cause(
                kind="helper",
                name=code.co_qualname,
                file=layout.relative(file),
                line=code.co_firstlineno,
                argument=argument,
            )
    return None


class _Watcher:
    """Notes the functions of interest as they return, so the innermost come first."""

    def __init__(self, finding: Finding) -> None:
        self._finding = finding
        self._approvals: list[tuple[FunctionType, dict[str, Any], str]] = []
        self.makers: dict[str, CodeType] = {}

    def see(self, frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        if event != "return" or code.co_name.startswith("<"):
            return
        arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        if result is True and not code.co_name.startswith("_"):
            given = {name: frame.f_locals.get(name) for name in arguments}
            spoilt = {name: self._spoilt(value) for name, value in given.items()}
            holder = next((name for name in given if spoilt[name] is not given[name]), None)
            if holder and not code.co_freevars:
                self._approvals.append((FunctionType(code, frame.f_globals), spoilt, holder))
        elif "passed" not in arguments:  # one that is told the outcome only dresses it
            for check in result if type(result) is list else [result]:
                if (
                    type(check) is dict
                    and "passed" in check
                    and check.get("field") in self._finding.lax_checks
                ):
                    self.makers.setdefault(check["field"], code)

    def matchers(self) -> Iterator[tuple[CodeType, str | None]]:
        """The functions that approved of the wrong text, and not of something that came with it."""
        for function, spoilt, holder in self._approvals:
            with suppress(Exception):
                if not function(**spoilt):
                    yield function.__code__, holder

    def _spoilt(self, value: object) -> object:
        """With a question mark in place of the wrong text. The same object if it lacks that."""
        text = self._finding.lax_text
        if type(value) is list and any(self._spoilt(item) is not item for item in value):
            return [self._spoilt(item) for item in value]
        return value.replace(text, "?") if text and isinstance(value, str) and text in value else value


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
