"""Importing a task class from wherever its suite lies. This runs task code: call it in a worker only."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.base.files import encoding_of
from taskkit.workspace.catalog import TaskRef, suite_folder_of
from taskkit.workspace.conventions import TaskRoot


def import_task(task: TaskRef, roots: tuple[TaskRoot, ...]) -> Any:
    return getattr(import_module_of(task, roots), task.name)


def import_module_of(task: TaskRef, roots: tuple[TaskRoot, ...]) -> ModuleType:
    """A suite outside every root, such as a draft, is imported as if in the last."""
    folder = suite_folder_of(task.file)
    root = next((root for root in roots if root.folder == folder.parent), roots[-1])
    package = f"{root.package}.{task.suite}"
    _mount(root.package, root.folder)
    _mount(package, folder)
    if task.file.parent != folder:
        package = f"{package}.defs"
        _mount(package, task.file.parent)
    name = f"{package}.{task.file.stem}"
    return sys.modules.get(name) or _execute(name, task.file)


def _mount(package: str, folder: Path) -> None:
    """Make `package` mean `folder`, forgetting whatever was imported under that name from elsewhere."""
    if str(folder) in getattr(sys.modules.get(package), "__path__", ()):
        return
    for name in [name for name in sys.modules if name == package or name.startswith(f"{package}.")]:
        del sys.modules[name]
    importlib.invalidate_caches()
    if (folder / "__init__.py").is_file():
        _execute(package, folder / "__init__.py")
    else:
        spec = ModuleSpec(package, loader=None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[package] = module_from_spec(spec)
    parent, _, child = package.rpartition(".")
    if parent in sys.modules:
        setattr(sys.modules[parent], child, sys.modules[package])


def _execute(name: str, file: Path) -> ModuleType:
    if encoding_of(file.read_bytes()) != "utf-8":
        raise TaskkitError(
            f"{file.name} is saved as UTF-16, which Python cannot run", remedy="Save it as UTF-8."
        )
    loader = SourceFileLoader(name, str(file))
    spec = spec_from_file_location(name, file, loader=loader)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    try:
        loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module
