"""What a task's set-up hooks may do to the state before the episode starts."""

from __future__ import annotations

import ast
import builtins
import re
from dataclasses import dataclass, field

from taskkit.lint.project import Project
from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.model import Task

_HOOKS = ("setup", "_prepare", "_post_sample", "__init__")
_PLAIN_CALLS = frozenset({"get_state", "set_state", "_invert_criteria", "get", "append"})
_WORD = re.compile(r"\w+")


@dataclass
class Setup:
    inverts: bool = False
    """Whether it starts away from the criteria."""
    is_opaque: bool = False
    """Whether it runs code that may write anything."""
    words: set[str] = field(default_factory=set)

    def may_write(self, key: str) -> bool:
        return self.is_opaque or self.words.issuperset(_WORD.findall(key))


def setup_of(task: Task) -> Setup:
    known = task.project.shared(_setups)
    if task not in known:
        known[task] = _of_spec(task) if task.spec else _of_class(task)
    return known[task]


def _setups(_: Project) -> dict[Task, Setup]:
    return {}


def _of_spec(task: Task) -> Setup:
    invert, start = task.attribute("invert"), task.attribute("start")
    words = _WORD.findall(repr(start.data)) if start else ()
    return Setup(invert is None or bool(invert.data), task.attribute("family") is not None, set(words))


def _of_class(task: Task) -> Setup:
    setup = Setup(is_opaque=task.is_opaque)
    for name in _HOOKS:
        if hook := task.method(name):
            for node in hook.nodes:
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    setup.words.update(_WORD.findall(node.value))
                elif isinstance(node, ast.keyword) and node.arg:
                    setup.words.add(node.arg)
                setup.inverts |= isinstance(node, ast.Attribute) and node.attr == "_invert_criteria"
                setup.is_opaque |= _hides_keys(node, hook)
        elif task.attribute(name):
            setup.is_opaque = True
    return setup


def _hides_keys(node: ast.AST, hook: Function) -> bool:
    """Whether the node may bring in keys that the hook does not spell out."""
    match node:
        case ast.Call(func=ast.Attribute(attr=name)):
            return name not in _PLAIN_CALLS
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            return name not in ("p", "params", "_invert_criteria")
        case ast.Name(id=name):
            return name not in hook.bindings and not hasattr(builtins, name)
        case ast.Dict(keys=keys):
            return not all(key is None or _starts_with_text(key) for key in keys)
        case ast.Subscript(slice=key, ctx=ast.Store()):
            return not _starts_with_text(key)
    return False


def _starts_with_text(node: ast.expr) -> bool:
    first = node.values[0] if isinstance(node, ast.JoinedStr) and node.values else node
    return isinstance(first, ast.Constant)
