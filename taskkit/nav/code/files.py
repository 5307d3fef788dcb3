"""An app's source files, and how their names are bound. A file is parsed only when its syntax is needed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tree_sitter import Node

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.nav.declaration import DECLARATION_STEM
from taskkit.source.script import MAX_SOURCE_BYTES, NAMES, line_of, parse_script, syntax_error_in, text_of

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs")
_FOREIGN_FOLDERS = ("node_modules", "dist", "__tests__")
_NOT_THE_APP = re.compile(rf"\.(?:d|test|spec)\.\w+$|^{re.escape(DECLARATION_STEM)}\.|^\.")
_IMPORT = re.compile(rb"""(import|export)\s([\w$\s,{}*]{1,4000}?)\bfrom\s*['"]([^'"\n]+)['"]""")
_LAZY_IMPORT = re.compile(
    rb"""const\s+(\w+)\s*=[^;\n]{0,80}?\s*import\(\s*['"]([^'"\n]+)['"]\s*\)(?:\s*\.then\([^;]{0,80}?default:\s*\w+\.(\w+))?"""
)
_DEFAULT_EXPORT = re.compile(
    rb"export\s+default\s+(?:(?:async\s+)?function\s+|class\s+|[\w.]+\()?(?!function\b)([\w$]+)|([\w$]+)\s+as\s+default\b"
)
_DECLARATIONS = [re.compile(word + rb"\s+([\w$]+)") for word in (b"const", b"function", b"class", b"let")]
_LONE_AMPERSAND = re.compile(rb"(?<!&)&(?!&)")
_IMPORTED_TYPE = re.compile(rb"""import\(['"][^'"\n]*['"]\)\.(?=[A-Z])""")


class SourceFile:
    def __init__(self, path: Path, text: bytes) -> None:
        self.path = path
        self.text = text

    @cached_property
    def root(self) -> Node:
        with_jsx = self.path.suffix.lower() != ".ts"
        root = parse_script(self.text, with_jsx=with_jsx)
        if not root.has_error:
            return root
        # The grammar refuses a bare `&` in JSX and `import("m").T[]`. Their stand-ins move nothing.
        text = _IMPORTED_TYPE.sub(lambda match: b" " * len(match[0]), self.text)
        return parse_script(_LONE_AMPERSAND.sub(b"|", text), with_jsx=with_jsx)

    @property
    def is_parsed(self) -> bool:
        return "root" in vars(self)

    def node_at(self, offset: int) -> Node:
        return self.root.descendant_for_byte_range(offset, offset + 1) or self.root

    def occurrences(self, name: str) -> Iterator[Node]:
        """The identifiers spelt `name`."""
        word = name.encode()
        start = self.text.find(word)
        while start >= 0:
            node = self.node_at(start)
            if node.type in NAMES and node.byte_range == (start, start + len(word)):
                yield node
            start = self.text.find(word, start + 1)

    @cached_property
    def declared_names(self) -> set[str]:
        return {name.decode() for pattern in _DECLARATIONS for name in pattern.findall(self.text)}

    @cached_property
    def default_name(self) -> str:
        """What the file itself calls its default export."""
        match = _DEFAULT_EXPORT.search(self.text) if b"default" in self.text else None
        return (match[1] or match[2]).decode() if match else "default"

    @cached_property
    def imports(self) -> list[tuple[str, str, str]]:
        """The local name, the module and the name there, of what is imported or passed on. `*` is all."""
        found = (
            [(m[1], m[2], m[3] or b"default") for m in _LAZY_IMPORT.finditer(self.text)]
            if b"import(" in self.text
            else []
        )
        for match in _IMPORT.finditer(self.text):
            before, _, listed = match[2].partition(b"{")
            for part in before.split(b","):
                if (words := part.split()) and words != [b"type"]:
                    found.append((words[-1], match[3], b"*" if words[0] == b"*" else b"default"))
            for part in listed.replace(b"}", b"").split(b","):
                if words := part.split():
                    found.append((words[-1], match[3], words[0]))
        return [(local.decode(), module.decode(), name.decode()) for local, module, name in found]

    def syntax_error(self) -> TaskkitError | None:
        return syntax_error_in(self.root, self.path, "JavaScript or TypeScript")


@dataclass(frozen=True)
class Spot:
    """A piece of syntax in a file."""

    file: SourceFile
    node: Node

    def at(self, node: Node) -> Spot:
        return Spot(self.file, node)

    @property
    def line(self) -> int:
        return line_of(self.node)

    @property
    def column(self) -> int:
        start = self.node.start_byte
        return len(self.file.text[start - self.node.start_point[1] : start].decode()) + 1

    def ancestors(self) -> Iterator[Node]:
        """The node and those around it, innermost first."""
        # Asking a node for its parent searches down from the root, so one descent finds them all.
        chain = [self.file.root]
        while chain[-1] != self.node and (inner := chain[-1].child_with_descendant(self.node)):
            chain.append(inner)
        return reversed(chain)

    @property
    def owner(self) -> str | None:
        """The name that the top-level statement around this declares."""
        statement = self.file.root.child_with_descendant(self.node)
        if statement is None:
            return None
        declared = statement.child_by_field_name("declaration") or statement
        if declared.type in ("lexical_declaration", "variable_declaration"):
            declared = declared.child_with_descendant(self.node) or declared
        if name := declared.child_by_field_name("name"):
            return text_of(name)
        return self.file.default_name if statement.child_by_field_name("value") else None


class Files:
    """The source of one app. Those that cannot be read go into `unreadable`."""

    def __init__(self, folder: Path, unreadable: dict[Path, TaskkitError]) -> None:
        self.sources: dict[str, SourceFile] = {}
        self.data: list[Path] = []
        self.complete = True
        for path in source_paths(folder):
            if path.suffix.lower() == ".json":
                self.data.append(path)
                continue
            try:
                self.sources[str(path)] = SourceFile(path, _source(path))
            except TaskkitError as error:
                unreadable[path] = error
                self.complete = False

    def module(self, importer: SourceFile, name: str) -> SourceFile | None:
        """The file of this app that an import names."""
        if not name.startswith("."):
            # An alias for the project's root, such as `@/apps/Notes/pages/List`.
            return self._aliased(name.partition("/")[2]) if name[:2] in ("@/", "~/") else None
        return self._file(os.path.normpath(importer.path.parent / name))

    def _aliased(self, name: str) -> SourceFile | None:
        parents = next(iter(self.sources.values())).path.parents
        return next((file for parent in parents if (file := self._file(str(parent / name)))), None)

    def _file(self, base: str) -> SourceFile | None:
        stems = (base, f"{base}{os.sep}index", base.removesuffix(".js"))
        names = (stem + suffix for stem in stems for suffix in ("", *_SUFFIXES))
        return next((self.sources[name] for name in names if name in self.sources), None)

    def definition(
        self, file: SourceFile, name: str, seen: frozenset[SourceFile] = frozenset()
    ) -> tuple[SourceFile, str] | None:
        """The file that defines what `file` knows or exports as `name`, and its name there."""
        if file in seen:
            return None
        for local, module, original in file.imports:
            if local == name:
                target = self.module(file, module)
                return self.definition(target, original, seen | {file}) if target else None
        if name == "default":
            return file, file.default_name
        if name in file.declared_names:
            return file, name
        targets = (self.module(file, module) for local, module, _ in file.imports if local == "*")
        found = (self.definition(target, name, seen | {file}) for target in targets if target)
        return next(filter(None, found), None)

    def references(self, file: SourceFile, name: str) -> Iterator[Spot]:
        """Where the app's code uses the top-level `name` of `file`."""
        users = [(file, name)]
        wanted = (name, "default") if name == file.default_name else (name,)
        for original in wanted:
            for importer, local in self._importers.get(original, ()):
                if self.definition(importer, local) == (file, name):
                    users.append((importer, local))
        for user, local in users:
            for node in user.occurrences(local):
                parent = node.parent
                if parent and not parent.type.startswith(("import", "export", "jsx_closing")):
                    yield Spot(user, node)

    @cached_property
    def _importers(self) -> dict[str, list[tuple[SourceFile, str]]]:
        found: dict[str, list[tuple[SourceFile, str]]] = {}
        for file in self.sources.values():
            for local, _, original in file.imports:
                found.setdefault(original, []).append((file, local))
        return found

    def data_texts(self) -> Iterator[str]:
        for path in self.data:
            # Whoever needs the app's data reports a file of it that cannot be read.
            with suppress(TaskkitError):
                yield read_text(path)


def source_paths(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _FOREIGN_FOLDERS and name[0] != ".")
        for name in sorted(names):
            if name.lower().endswith((*_SUFFIXES, ".json")) and not _NOT_THE_APP.search(name.lower()):
                yield Path(parent, name)


def _source(path: Path) -> bytes:
    text = read_text(path).encode()
    if len(text) > MAX_SOURCE_BYTES:
        message = f"the file is larger than the limit of {MAX_SOURCE_BYTES >> 20} MiB"
        raise TaskkitError(message, file=path, remedy="Keep the data in a JSON file.")
    return text
