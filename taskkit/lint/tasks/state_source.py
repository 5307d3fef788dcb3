"""The keys that an app's source declares or writes, which its defaults may lack until first use."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx")
_NOT_STATE = frozenset({"node_modules", "assets", "res"})
_BRACKET_OR_KEY = re.compile(r"""[{}()]|(?<![\w$.])([\w$]+)(?=['"]?\??:|\s*[,}])""")


class SourceKeys:
    """Reads text, not syntax: naming a key that the state lacks only keeps the linter quiet."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._texts: dict[Path, str] = {}
        self._groups: dict[Path, list[set[str]]] = {}
        self._holders: dict[str, list[Path]] = {}

    def names(self, key: str) -> bool:
        return bool(self._files_with(key))

    def puts_beside(self, key: str, siblings: Collection[str]) -> bool:
        """Whether a type or an object has the key next to one of these."""
        return any(
            key in group and not group.isdisjoint(siblings)
            for file in self._files_with(key)
            for group in self._key_groups(file)
        )

    def writes(self, key: str) -> bool:
        """Whether it assigns the key, sets it in a copy of an object, or types it as optional."""
        name = re.escape(key)
        pattern = re.compile(rf"\.{name}\s*=(?!=)|\.\.\.[\w$.]+,\s*{name}:|{name}\?:")
        return any(pattern.search(self._text(file)) for file in self._files_with(key))

    def is_open_map(self, key: str) -> bool:
        """Whether the object under this key is typed as one that takes any key."""
        pattern = re.compile(rf"{re.escape(key)}\??:\s*(?:Record<(?:string|number)|\{{\s*\[)")
        return any(pattern.search(self._text(file)) for file in self._files_with(key))

    @cached_property
    def _files(self) -> list[Path]:
        return sorted(_source_files(self._folder)) if self._folder.is_dir() else []

    def _files_with(self, key: str) -> list[Path]:
        if key not in self._holders:
            # The key comes first, which lets the search skip ahead to it.
            name = re.escape(key)
            word = re.compile(rf"{name}(?![\w$])(?<![\w$]{name})")
            self._holders[key] = [file for file in self._files if word.search(self._text(file))]
        return self._holders[key]

    def _text(self, file: Path) -> str:
        if file not in self._texts:
            self._texts[file] = ""
            with suppress(TaskkitError):  # the rules on app source report it
                self._texts[file] = read_text(file)
        return self._texts[file]

    def _key_groups(self, file: Path) -> list[set[str]]:
        if file not in self._groups:
            groups: list[set[str]] = []
            enclosing: list[set[str]] = []
            for token in _BRACKET_OR_KEY.finditer(self._text(file)):
                if token[0] in ("{", "("):
                    enclosing.append(set())
                elif enclosing and token[1]:
                    enclosing[-1].add(token[1])
                elif enclosing:
                    groups.append(enclosing.pop())
            self._groups[file] = groups + enclosing
        return self._groups[file]


def _source_files(folder: Path) -> Iterable[Path]:
    for path in folder.iterdir():
        if path.is_dir():
            if path.name not in _NOT_STATE and not path.is_symlink():
                yield from _source_files(path)
        elif path.suffix.lower() in _SUFFIXES and not path.name.lower().startswith("navigation."):
            yield path
