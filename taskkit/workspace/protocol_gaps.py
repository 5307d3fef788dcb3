"""What a checkout's bench_env asks of an environment, and taskkit's lacks. Nothing is run."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from contextlib import suppress

from taskkit.base.errors import TaskkitError
from taskkit.phone.env import PhoneEnv
from taskkit.source.python import parse_python
from taskkit.workspace.layout import Layout

MISMATCH_REMEDY = "This is no fault of a task. Upgrade taskkit, or use an earlier MobileGym."
# The adapter adds these.
_ADDED = ("get_observation", "stopwatch")


def protocol_gaps(layout: Layout) -> Iterator[str]:
    """Those of set-up. taskkit has a loop of its own for the rest of an episode."""
    package = layout.root / "bench_env"
    for file in [package / "runner" / "base.py", *sorted(package.glob("task/*.py"))]:
        with suppress(TaskkitError):
            tree = parse_python(file)
            functions = [node for node in ast.walk(tree) if isinstance(node, ast.AsyncFunctionDef)]
            own = [each for each in functions if file.parent.name == "task" or each.name == "setup"]
            calls = [node for each in own for node in ast.walk(each) if isinstance(node, ast.Call)]
            optional = {*filter(None, map(_asked_about, calls))}
            for call in calls:
                if gap := _gap_in(call, optional):
                    yield f"{layout.relative(file)}:{call.lineno} calls {gap}, which taskkit does not have"


def is_a_gap(error: BaseException) -> bool:
    """Whether it was raised because the environment lacks a member or a keyword."""
    if isinstance(error, AttributeError):
        return isinstance(error.obj, PhoneEnv)
    return isinstance(error, TypeError) and str(error).startswith(f"{PhoneEnv.__name__}.")


def _asked_about(call: ast.Call) -> str | None:
    """Set-up does without a member that it first asks for with `hasattr`."""
    match call:
        case ast.Call(ast.Name("hasattr"), [ast.Name("env"), ast.Constant(str(name))]):
            return name
    return None


def _gap_in(call: ast.Call, optional: set[str]) -> str | None:
    match call.func:
        case ast.Attribute(value=ast.Name(id="env"), attr=name) if name not in _ADDED:
            if not hasattr(PhoneEnv, name):
                return None if name in optional else f"env.{name}()"
            known = inspect.signature(getattr(PhoneEnv, name)).parameters
            lacking = [each.arg for each in call.keywords if each.arg and each.arg not in known]
            return f"env.{name}({lacking[0]}=...)" if lacking else None
    return None
