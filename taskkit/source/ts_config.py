"""As much of a TypeScript `*_CONFIG` as its syntax gives. Nothing is run, and the rest is `UNKNOWN`."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from tree_sitter import Node

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import read_json
from taskkit.source.gaps import UNKNOWN, Incomplete
from taskkit.source.ts_constants import ConstantReader, Value, container, member, plain
from taskkit.source.ts_data_module import ConfigModule

MAX_VALUES = 2_000_000

_UNKNOWN = Value(UNKNOWN, 0)


def read_config(path: Path, root: Path) -> Any:
    """The file's first constant named `*_CONFIG`. Relative imports are followed inside `root`."""
    module = ConfigModule(path.resolve())
    names = [name for name in module.constants if name.endswith("_CONFIG")]
    exported = [name for name in names if _is_exported(module.constants[name])]
    if not names:
        return UNKNOWN
    return plain(_ConfigReader(module, root.resolve()).named(module, (exported or names)[0]))


def _is_exported(node: Node | None) -> bool:
    return node is not None and (node.type == "export_statement" or _is_exported(node.parent))


class _ConfigReader(ConstantReader):
    _module: ConfigModule

    def __init__(self, module: ConfigModule, root: Path) -> None:
        super().__init__(module, MAX_VALUES)
        self._root = root
        self._modules = {module.path: module}
        self._imported: dict[tuple[Path, str], Value] = {}

    def named(self, module: ConfigModule, name: str) -> Value:
        """A name at the top level of that module."""
        if name in module.changed:
            return _UNKNOWN
        if name in module.origins:
            key = (module.path, name)
            if key not in self._imported:
                self._imported[key] = _UNKNOWN  # which is what a cycle of imports sees
                self._imported[key] = self._import(module, *module.origins[name])
            return self._imported[key]
        outer, self._module = self._module, module
        value = super()._constant(module.root, name, None)
        self._module = outer
        return value

    def _lacking(self, node: Node, problem: str, remedy: str) -> Value:
        return _UNKNOWN

    def _constant(self, node: Node, name: str, keys: Collection[str] | None) -> Value:
        return self.named(self._module, name)

    def _member(self, owner: Value, key: str) -> Value | None:
        """What an object plainly lacks is undefined. An unknown item may stand for any number of them."""
        is_whole_list = isinstance(owner.data, list) and key.isdecimal() and _UNKNOWN not in owner.data
        if not is_whole_list and not isinstance(owner.data, dict):
            return None
        return member(owner, key) or (None if isinstance(owner.data, Incomplete) else Value(None, owner.line))

    def _import(self, module: ConfigModule, specifier: str, name: str) -> Value:
        places = (module.path.parent / f"{specifier}{ending}" for ending in ("", ".ts", "/index.ts"))
        path = next(
            (place.resolve() for place in places if specifier.startswith(".") and place.is_file()), None
        )
        if path is None or not path.is_relative_to(self._root):
            return _UNKNOWN
        if path.suffix.lower() == ".json":
            content = _value_of(read_json(path))
            return content if name == "default" else self._member(content, name) or _UNKNOWN
        if path.suffix == ".ts" and path not in self._modules:
            with suppress(TaskkitError):
                self._modules[path] = ConfigModule(path)
        return self.named(self._modules[path], name) if path in self._modules else _UNKNOWN


def _value_of(data: Any) -> Value:
    if isinstance(data, dict):
        return container(0, {key: _value_of(inner) for key, inner in data.items()})
    return container(0, [*map(_value_of, data)]) if isinstance(data, list) else Value(data, 0)
