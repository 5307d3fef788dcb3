"""The files of the workspace that are imported with a task, and whether all that they read can be seen."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.source.python import import_start, parse_python
from taskkit.workspace.layout import Layout

# What a checkout's adapter sets tasks up and judges them with.
_CHECKOUT_JUDGES = ("runner.base", "env.base", "env.stopwatch", "task.judge")
# These read without Python's `open`, or find code by a name that is only known at run time.
_OPAQUE_MODULES = frozenset({
    "ctypes", "dbm", "importlib", "multiprocessing", "pkgutil", "runpy", "shelve", "sqlite3", "subprocess",
    "zipimport",
})  # fmt: skip
_OPAQUE_NAMES = frozenset({
    "__import__", "__init_subclass__", "__subclasses__", "create_subprocess_exec", "create_subprocess_shell",
    "eval", "exec", "os.popen", "os.system", "sys.modules", "sys.path",
})  # fmt: skip
# Any other library may read files in C.
_TRANSPARENT = frozenset({
    "dateutil", "opencc", "psutil", "pydantic", "requests", "taskkit", "typing_extensions", "yaml",
    *sys.stdlib_module_names,
})  # fmt: skip


@dataclass(frozen=True)
class ImportedCode:
    files: frozenset[Path]
    variables: frozenset[str]
    """The environment variables that they name."""
    is_opaque: bool
    """They may depend on something that taskkit cannot see, such as a file that a library in C reads."""


class ImportMap:
    """Reads each file once, however many tasks import it."""

    def __init__(self, layout: Layout, parse: Callable[[Path], ast.Module] = parse_python) -> None:
        self._root, self._parse = layout.root, parse
        self._own = cache(self._read)
        judges = [f"bench_env.{name}" for name in _CHECKOUT_JUDGES if layout.is_checkout]
        self._runner = self._closure(file for name in judges for file in _module_files(self._root, name))
        suites = self._root / "bench_env" / "task"
        # What the runner imports for its own ends, such as a client for models, is no part of a judge.
        self._no_judges = {
            file for file in self._runner if suites not in file.parents or file == suites / "registry.py"
        }

    def files_with(self, *files: Path) -> set[Path]:
        return self._closure(files) | self._runner

    def imported_with(self, *files: Path) -> ImportedCode:
        closure = self.files_with(*files)
        return ImportedCode(
            frozenset(closure),
            frozenset(name for file in closure for name in self._own(file).variables),
            any(self._own(file).is_opaque for file in closure - self._no_judges),
        )

    def _closure(self, start: Iterable[Path]) -> set[Path]:
        seen, waiting = set[Path](), list(start)
        while waiting:
            if (file := waiting.pop()) not in seen:
                seen.add(file)
                waiting += self._own(file).files
        return seen

    def _read(self, file: Path) -> _File:
        try:
            return _File(file, self._root, list(ast.walk(self._parse(file))))
        except TaskkitError:  # the proof will say why
            return _File(file, self._root, [])


class _File:
    def __init__(self, file: Path, root: Path, nodes: list[ast.AST]) -> None:
        self._root, self._nodes = root, nodes
        importing = (node for node in nodes if isinstance(node, (ast.Import, ast.ImportFrom, ast.Call)))
        self._imports = [found for node in importing for found in _imports(node)]
        packages = (folder for folder in file.parents if root in folder.parents)
        self.files = set(filter(Path.is_file, (folder / "__init__.py" for folder in packages)))
        for level, module in self._imports:
            if level or module.partition(".")[0] != "taskkit":
                self.files.update(_module_files(import_start(file, level, root), module))

    @cached_property
    def variables(self) -> set[str]:
        texts = (node.value for node in self._nodes if isinstance(node, ast.Constant))
        return {text for text in texts if isinstance(text, str) and text[:1].isalpha()} & os.environ.keys()

    @cached_property
    def is_opaque(self) -> bool:
        plain = {node.func for node in self._nodes if isinstance(node, ast.Call) and _imports(node)}
        packages = {module.partition(".")[0] for level, module in self._imports if not level}
        return (
            any(_OPAQUE_NAMES.intersection(_names(node)) for node in self._nodes if node not in plain)
            or bool(packages & _OPAQUE_MODULES)
            or not all(_is_module(self._root / name) for name in packages - _TRANSPARENT)
        )


def _imports(node: ast.AST) -> list[tuple[int, str]]:
    """Each with its level. A name that is imported from a package may be a module too."""
    match node:
        case ast.ImportFrom(module=module, level=level, names=names):
            return [(level, f"{module or ''}.{alias.name}".lstrip(".")) for alias in names]
        case ast.Import(names=names):
            return [(0, alias.name) for alias in names]
        case ast.Call(func=ast.Name(id="__import__"), args=[ast.Constant(value=str(module))], keywords=[]):
            return [(0, module)]
    return []


def _names(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name) | ast.FunctionDef(name=name):
            return [name]
        case ast.Attribute(value=ast.Name(id=owner), attr=name):
            return [name, f"{owner}.{name}"]
        case ast.Attribute(attr=name):
            return [name]
    return [module for _, module in _imports(node)]


def _is_module(stem: Path) -> bool:
    return Path(f"{stem}.py").is_file() or any(stem.glob("*.py")) or any(stem.glob("*/*.py"))


def _module_files(start: Path, module: str) -> Iterator[Path]:
    """Those of the module and of the packages on the way to it."""
    for part in module.split("."):
        if part == "*":  # `__all__` may name modules
            yield from start.glob("*.py")
        start /= part
        yield from filter(Path.is_file, (start / "__init__.py", Path(f"{start}.py")))
