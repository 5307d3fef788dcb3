"""The Python form of a solutions file, for steps that depend on what happens."""

from __future__ import annotations

import ast
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.phone.bridge import PhoneError
from taskkit.proof.solution import Look, Solution, Unsolved
from taskkit.source.python import parse_python

VERSION = 1
_MODULE = "taskkit_solutions"
_TABLE = 'Write SOLUTIONS = {"suite.Task": ...} once, with every id in quotes.'
_ENTRY = 'Write a list of paths, such as [["tab.me", "me.settings.open"]], or a generator of (task, look).'


def listed_tasks(file: Path) -> dict[str, int]:
    module = parse_python(file)
    _check_version(file, _assigned(module, "VERSION"))
    table = _assigned(module, "SOLUTIONS")
    if not isinstance(table, ast.Dict):
        message = "SOLUTIONS is not written out as a dict" if table else "the file has no SOLUTIONS"
        raise TaskkitError(message, file=file, line=table.lineno if table else 1, remedy=_TABLE)
    lines: dict[str, int] = {}
    for key, value in zip(table.keys, table.values, strict=True):
        line = (key or value).lineno
        if not (isinstance(key, ast.Constant) and isinstance(key.value, str)):
            raise TaskkitError("this is not a task id in quotes", file=file, line=line, remedy=_TABLE)
        if key.value in lines:
            raise TaskkitError(
                f"{key.value} appears twice", file=file, line=line, remedy="Keep one of the two."
            )
        if _is_misshapen(value):
            raise _misshapen(file, key.value, line)
        lines[key.value] = line
    return lines


def load_solution(file: Path, task_id: str) -> Solution | None:
    source = read_text(file)
    if (line := _lines(file, source).get(task_id)) is None:
        return None
    entry = _run(file, source)[task_id]
    if callable(entry):
        return Solution("file", generator=partial(_steps, entry, file, line))
    if not (entry and isinstance(entry, list | tuple) and all(isinstance(p, list | tuple) for p in entry)):
        raise _misshapen(file, task_id, line)
    return Solution("file", entry)


def _assigned(module: ast.Module, name: str) -> ast.expr | None:
    for statement in reversed(module.body):
        match statement:
            case ast.Assign([ast.Name(target)], value) if target == name:
                return value
            case ast.AnnAssign(target=ast.Name(target), value=annotated) if target == name:
                return annotated
    return None


def _check_version(file: Path, node: ast.expr | None) -> None:
    version = node.value if isinstance(node, ast.Constant) else None
    if node is None or (type(version) is int and version == VERSION):
        return
    if isinstance(version, int) and version > VERSION:
        message = f"the file has format version {version}, and this taskkit reads up to version {VERSION}"
        raise TaskkitError(message, file=file, line=node.lineno, remedy="Upgrade taskkit.")
    raise TaskkitError("this is no format version", file=file, line=node.lineno, remedy="Write VERSION = 1.")


def _is_misshapen(entry: ast.expr) -> bool:
    """Whether it is plainly wrong. What is computed is checked once it has run."""
    never_a_list = ast.Constant | ast.JoinedStr | ast.Dict | ast.Set
    if isinstance(entry, ast.List | ast.Tuple):
        return not entry.elts or any(isinstance(path, never_a_list) for path in entry.elts)
    return isinstance(entry, never_a_list)


def _misshapen(file: Path, task_id: str, line: int) -> TaskkitError:
    return TaskkitError(f"the solution of {task_id} has the wrong shape", file=file, line=line, remedy=_ENTRY)


@lru_cache(maxsize=1)
def _lines(file: Path, source: str) -> dict[str, int]:
    """`source` is only the key of the cache."""
    return listed_tasks(file)


@lru_cache(maxsize=1)
def _run(file: Path, source: str) -> Mapping[str, Any]:
    """The file's SOLUTIONS. It is compiled here, so that no `__pycache__` appears beside it."""
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = str(file.absolute())
    if (folder := str(file.absolute().parent)) not in sys.path:
        sys.path.append(folder)
    with _blamed_on(file, None, "loading the solutions"):
        exec(compile(source, str(file), "exec", dont_inherit=True), vars(module))
    table = getattr(module, "SOLUTIONS", None)
    if not isinstance(table, dict) or table.keys() != _lines(file, source).keys():
        raise TaskkitError("the ids in SOLUTIONS change as the file runs", file=file, remedy=_TABLE)
    return table


def _steps(
    function: Callable[[Any, Look], Any], file: Path, line: int, task: Any, look: Look
) -> Iterator[object]:
    with _blamed_on(file, line, "the solution", passing=(Unsolved, PhoneError)):
        steps = function(task, look)
        if isinstance(steps, Iterable) and not isinstance(steps, str | Mapping):
            yield from steps
            return
    raise TaskkitError(
        f"the solution gave {steps!r}, not steps", file=file, line=line, remedy="Yield each step."
    )


@contextmanager
def _blamed_on(
    file: Path, line: int | None, doing: str, passing: tuple[type[Exception], ...] = ()
) -> Iterator[None]:
    """Turn what the file's code raises into an error at its innermost line."""
    try:
        yield
    except passing:
        raise
    except (Exception, SystemExit) as error:
        frames = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        own = [(path, at) for path, at in frames if path == file or _is_a_helper(path, file)]
        where, line = own[-1] if own else (file, getattr(error, "lineno", line))
        raise TaskkitError(
            f"{doing} raised {type(error).__name__}: {error}",
            file=where,
            line=line,
            remedy="Correct it and run the command again.",
        ) from error


def _is_a_helper(path: Path, file: Path) -> bool:
    """A module beside the solutions file, or in a package there. A virtual environment lies deeper."""
    return file.absolute().parent in path.parents[:2]
