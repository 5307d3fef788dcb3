"""What a task imports from its suite, brought into another suite. The old suite keeps its own."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import libcst as cst

from taskkit.author.promotion.files import Files
from taskkit.author.promotion.graft import Graft, graft
from taskkit.author.promotion.renames import relinked, with_members_renamed
from taskkit.author.promotion.source import Imported, Source, Statement, meaning
from taskkit.base.errors import TaskkitError

_NEW_APP_MODULE = '"""Accessors, samplers and constants that the tasks of this suite share."""\n'
_ATTRIBUTE = re.compile(r"\.(\w+)")


class Helpers:
    """Definitions of `app.py` join the new suite's. Any other module is copied, with its package."""

    def __init__(self, files: Files, task: Source, old: Path, new: Path) -> None:
        self._files = files
        self._task = task
        self._old, self._new = old, new
        self._old_package, self._new_package = (
            files.suites.module_of(each / "__init__.py") for each in (old, new)
        )
        self._copied: dict[Path, Source] = {}
        self._wanted: set[str] = set()
        self._from_app: Source | None = None
        self._graft: Graft | None = None
        self._clashes: Counter[str] = Counter()
        self.left_behind: set[str] = set()
        """The modules of the old suite that hold other tasks, and are still imported from there."""

    def bring(self) -> None:
        self._gather()
        while True:
            self._graft = self._grafted()
            copies = {self._place_of(file): source for file, source in self._copied.items()}
            copies = {file: self.fitted(source, file) for file, source in copies.items()}
            misfits = (file for file in self._copied if not self._fits(copies[self._place_of(file)]))
            clashing = {_beside_defs(self._parts_of(file))[0] for file in misfits}
            if not clashing:
                break
            self._clashes.update(clashing)
        if self._graft:
            self._files.store(self._graft.host)
        for file, source in self._copied.items():
            if not self._files.exists(place := self._place_of(file)):
                self._files.store(copies[place], was=source)
        for file in self._data_files():
            if not self._files.exists(place := self._place_of(file)):
                self._files.changes.write(place, self._files.changes.read(file))

    def fitted(self, source: Source, file: Path) -> Source:
        """A module of the old suite as it must be in `file`."""
        members = self._graft.members if self._graft else {}
        return relinked(with_members_renamed(source, members), file, self._files.suites, self._relocated)

    def renames(self) -> dict[str, str]:
        """The helpers whose name the new suite uses for something else, with their new names."""
        names = {**self._graft.names, **self._graft.members} if self._graft else {}
        names |= {unit: self._unit_name(unit) for unit in self._clashes}
        return {old: new for old, new in names.items() if old != new}

    def _sources(self) -> list[Source]:
        return [self._task, *self._copied.values(), *filter(None, [self._from_app])]

    def _gather(self) -> None:
        known = None
        while known != (now := [source.tree.code for source in self._sources()]):
            known = now
            for source in self._sources():
                for imported, line in source.every_import():
                    self._take(imported, source, line)
            if self._wanted:
                self._from_app = self._needed_of_app()

    def _take(self, imported: Imported, importer: Source, line: int) -> None:
        if (parts := self._inside(imported)) is None:
            return
        if imported.name is None:
            raise TaskkitError(
                f"`import {imported.module}` cannot follow the task into another suite",
                file=self._files.suites.layout.relative(importer.file),
                line=line if importer is not self._from_app else None,
                remedy="Write `from ... import ...`.",
            )
        if self._is_of_app(imported):
            self._wanted.add(imported.name)
        elif parts[:1] in (["tasks"], ["defs"]) and not parts[-1].startswith("_"):
            self.left_behind.add(imported.module)
        elif not parts:
            raise TaskkitError(
                f"{imported.name} is defined in the suite's __init__.py, which stays behind",
                file=self._files.suites.layout.relative(importer.file),
                remedy="Move it to app.py.",
            )
        else:
            modules = (".".join([self._old_package, *parts[: end + 1]]) for end in range(len(parts)))
            for file in filter(None, map(self._files.file_of, modules)):
                if file != self._old / "defs" / "__init__.py":
                    self._copied.setdefault(file, self._files.source(file))

    def _inside(self, imported: Imported) -> list[str] | None:
        """The way from the old suite to the module that is meant, if it lies there."""
        module = imported.module
        if imported.name not in (None, "*") and self._files.file_of(f"{module}.{imported.name}"):
            module += f".{imported.name}"
        is_inside = f"{module}.".startswith(f"{self._old_package}.")
        return module.split(".")[self._old_package.count(".") + 1 :] if is_inside else None

    def _is_of_app(self, imported: Imported) -> bool:
        return imported.module == f"{self._old_package}.app" and imported.name != "*"

    def _needed_of_app(self) -> Source:
        """An accessor comes with only those of its methods that the moved code names."""
        app = self._files.source(self._old / "app.py")
        named = set().union(*(source.words for source in self._sources()))
        return app.with_body([_with_methods(line, named) for line in app.tree.body]).needed_for(self._wanted)

    def _grafted(self) -> Graft | None:
        if self._from_app is None:
            return None
        self._graft = None
        file = self._new / "app.py"
        texts = (each.read_text("utf-8", errors="replace") for each in self._new.rglob("*.py"))
        return graft(
            self.fitted(self._from_app, file),
            self._files.source(file, _NEW_APP_MODULE),
            self._files,
            may_rename=self._is_always_named_through,
            attributes_in_use={name for text in texts for name in _ATTRIBUTE.findall(text)},
        )

    def _is_always_named_through(self, owner: str, member: str) -> bool:
        assert self._from_app is not None
        nodes = [(source, node) for source in self._sources() for node in ast.walk(source.syntax)]
        methods = [node for _, node in nodes if isinstance(node, ast.FunctionDef) and node.name == member]
        return (
            len(methods) == 1
            and not member.startswith("__")
            and all(
                ast.unparse(node.value) in (owner, *(("self", "cls") if source is self._from_app else ()))
                for source, node in nodes
                if isinstance(node, ast.Attribute) and node.attr == member
            )
        )

    def _relocated(self, imported: Imported) -> Imported:
        parts = self._inside(imported)
        if not parts or imported.name is None or imported.module in self.left_behind:
            return imported
        if self._is_of_app(imported):
            names = self._graft.names if self._graft else {}
            return Imported(f"{self._new_package}.app", names.get(imported.name, imported.name))
        new = [self._new_package, *self._renamed(parts)]
        if imported.module.count(".") < self._old_package.count(".") + len(parts):  # the name is a module
            return Imported(".".join(new[:-1]), new[-1])
        return Imported(".".join(new), imported.name)

    def _renamed(self, parts: list[str]) -> list[str]:
        unit, *rest = _beside_defs(parts)
        return [self._unit_name(unit), *rest]

    def _unit_name(self, unit: str) -> str:
        number = self._clashes[unit] + (unit == "app")  # a whole app.py never takes the place of the suite's
        return f"{unit}_{number + 1}" if number else unit

    def _parts_of(self, file: Path) -> list[str]:
        return list(file.relative_to(self._old).with_suffix("").parts)

    def _place_of(self, file: Path) -> Path:
        parts = self._renamed(self._parts_of(file))
        return self._new.joinpath(*parts[:-1], parts[-1] + file.suffix)

    def _fits(self, copy: Source) -> bool:
        """Whether its place is free, or holds the same code."""
        unit = self._new / copy.file.relative_to(self._new).parts[0]
        if (unit.with_suffix("") if unit.suffix else unit.with_suffix(".py")).exists():
            return False
        held = self._files.source(copy.file)
        return not self._files.exists(copy.file) or meaning(held.tree) == meaning(copy.tree)

    def _data_files(self) -> Iterator[Path]:
        """Those of the suite that the moved code names."""
        code = "".join(source.tree.code for source in self._sources())
        for file in sorted(self._old.rglob("*.*")):
            is_data = file.is_file() and file.suffix not in (".py", ".pyc")
            if is_data and re.search(rf"""["'/]{re.escape(file.name)}["']""", code):
                yield file


def _beside_defs(parts: list[str]) -> list[str]:
    """What lies in `defs/` and is no task goes beside it, since the new suite may have no `defs/`."""
    return parts[1:] if parts[0] == "defs" else parts


def _with_methods(line: Statement, named: set[str]) -> Statement:
    if not isinstance(line, cst.ClassDef):
        return line
    kept = [
        member
        for member in line.body.body
        if not isinstance(member, cst.FunctionDef)
        or member.name.value in named
        or member.name.value[:2] == "__"
    ]
    return line.with_deep_changes(line.body, body=kept)
