"""As much of a TypeScript `*_CONFIG` as its syntax gives. Nothing is run, and the rest is `UNKNOWN`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tree_sitter import Node

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import MAX_NESTING, read_json
from taskkit.nav.data.refs import UNKNOWN, Incomplete, as_text
from taskkit.source.script import KEYWORDS, number_of, parts_of, string_of, text_of, wrapped_in
from taskkit.source.ts_data_module import ConfigModule

MAX_VALUES = 2_000_000

_Scope = Mapping[str, Any]


def read_config(path: Path, root: Path) -> Any:
    """The file's first constant named `*_CONFIG`. Relative imports are followed inside `root`."""
    reader = _Reader(path, root.resolve())
    module = reader.module(path.resolve())
    names = [name for name in module.constants if name.endswith("_CONFIG")]
    exported = [name for name in names if _is_exported(module.constants[name])]
    value = reader.named(module, (exported or names)[0]) if names else UNKNOWN
    reader.weigh(value)
    return value


def _is_exported(node: Node | None) -> bool:
    return node is not None and (node.type == "export_statement" or _is_exported(node.parent))


class _Reader:
    def __init__(self, path: Path, root: Path) -> None:
        self._path, self._root = path, root
        self._modules: dict[Path, ConfigModule] = {}
        self._known: dict[tuple[Path, str], Any] = {}
        self._count = self._depth = 0

    def module(self, path: Path) -> ConfigModule:
        if path not in self._modules:
            self._modules[path] = ConfigModule(path)
        return self._modules[path]

    def named(self, module: ConfigModule, name: str) -> Any:
        key = (module.path, name)
        if key not in self._known:
            self._known[key] = UNKNOWN  # which is what a constant that defines itself sees
            if name in module.changed:
                return UNKNOWN
            if name in module.origins:
                self._known[key] = self._import(module, *module.origins[name])
            elif name in module.constants:
                self._known[key] = self._value(module.constants[name], module, {})
        return self._known[key]

    def weigh(self, value: Any, depth: int = 0) -> None:
        """Constants are shared, so a short file can stand for a huge value."""
        self._spend(1, depth)
        for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            self.weigh(inner, depth + 1)

    def _spend(self, count: int, depth: int = 0) -> None:
        self._count += count
        if self._count > MAX_VALUES or depth > MAX_NESTING:
            raise TaskkitError(
                f"the data passes the limit of {MAX_VALUES:,} values or {MAX_NESTING} levels",
                file=self._path,
                remedy="Use --data simulator, or give the data as a JSON file.",
            )

    def _import(self, module: ConfigModule, specifier: str, name: str) -> Any:
        places = (module.path.parent / f"{specifier}{ending}" for ending in ("", ".ts", "/index.ts"))
        path = next(
            (place.resolve() for place in places if specifier.startswith(".") and place.is_file()), None
        )
        if path is None or not path.is_relative_to(self._root):
            return UNKNOWN
        if path.suffix.lower() == ".json":
            content = read_json(path)
            return content if name == "default" else _member(content, name)
        if path.suffix != ".ts":
            return UNKNOWN
        try:
            imported = self.module(path)
        except TaskkitError:
            return UNKNOWN
        return self.named(imported, name)

    def _value(self, node: Node, module: ConfigModule, scope: _Scope) -> Any:
        self._depth += 1
        self._spend(1, self._depth)
        value = self._evaluate(node, module, scope)
        self._depth -= 1
        return value

    def _evaluate(self, node: Node, module: ConfigModule, scope: _Scope) -> Any:
        parts = parts_of(node)
        match node.type:
            case _ if inner := wrapped_in(node):
                return self._value(inner, module, scope)
            case kind if kind in KEYWORDS:
                return KEYWORDS[kind]
            case "string" | "template_string" | "number" | "unary_expression":
                return _literal(node)
            case "identifier" | "shorthand_property_identifier":
                name = text_of(node)
                return scope[name] if name in scope else self.named(module, name)
            case "member_expression":
                return _member(self._value(parts[0], module, scope), text_of(parts[-1]))
            case "subscript_expression":
                key = as_text(self._value(parts[-1], module, scope))
                return UNKNOWN if key is None else _member(self._value(parts[0], module, scope), key)
            case "binary_expression" if node.children[1].type in ("??", "||"):
                left = self._value(parts[0], module, scope)
                absent = left is None or (node.children[1].type == "||" and left in (False, ""))
                return self._value(parts[-1], module, scope) if absent else left
            case "array":
                return self._array(parts, module, scope)
            case "object":
                return self._object(parts, module, scope)
            case "call_expression":
                return self._mapped(parts[0], parts_of(parts[-1]), module, scope)
        return UNKNOWN

    def _array(self, parts: list[Node], module: ConfigModule, scope: _Scope) -> list[Any]:
        items: list[Any] = []
        for part in parts:
            if part.type == "spread_element":
                spread = self._value(parts_of(part)[0], module, scope)
                items += spread if isinstance(spread, list) else [UNKNOWN]
                self._spend(len(spread) if isinstance(spread, list) else 0)
            else:
                items.append(self._value(part, module, scope))
        return items

    def _object(self, parts: list[Node], module: ConfigModule, scope: _Scope) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for part in parts:
            added: Any
            if part.type == "spread_element":
                added = self._value(parts_of(part)[0], module, scope)
            elif part.type == "pair":
                name, expression = parts_of(part)
                key = self._key(name, module, scope)
                added = UNKNOWN if key is None else {key: self._value(expression, module, scope)}
            else:
                added = {text_of(part.child_by_field_name("name") or part): self._value(part, module, scope)}
            if isinstance(added, Incomplete) or not isinstance(added, dict):
                fields = Incomplete()  # what is unknown may replace any key before it
            if isinstance(added, dict):
                self._spend(len(added))
                fields.update(added)
        return fields

    def _key(self, name: Node, module: ConfigModule, scope: _Scope) -> str | None:
        return (
            text_of(name) if name.type == "property_identifier" else as_text(self._value(name, module, scope))
        )

    def _mapped(self, function: Node, arguments: list[Node], module: ConfigModule, scope: _Scope) -> Any:
        """`list.map(item => expression)`, which is how apps touch up the items of their defaults."""
        method = function.child_by_field_name("property")
        if not method or text_of(method) != "map" or [one.type for one in arguments] != ["arrow_function"]:
            return UNKNOWN
        items = self._value(parts_of(function)[0], module, scope)
        body, listed = (arguments[0].child_by_field_name(name) for name in ("body", "parameters"))
        patterns = [parts_of(one)[0] for one in parts_of(listed)] if listed else parts_of(arguments[0])[:1]
        if not isinstance(items, list) or not body or any(one.type != "identifier" for one in patterns):
            return UNKNOWN
        if UNKNOWN in items:  # which may stand for no item at all
            return UNKNOWN
        names = [text_of(one) for one in patterns]
        scopes = (dict(zip(names, (item, index, items), strict=False)) for index, item in enumerate(items))
        return [self._value(body, module, {**scope, **own}) for own in scopes]


def _member(owner: Any, key: str) -> Any:
    if isinstance(owner, list) and key.isdecimal() and UNKNOWN not in owner:
        return owner[int(key)] if int(key) < len(owner) else None
    if not isinstance(owner, dict):
        return UNKNOWN
    return owner.get(key, UNKNOWN if isinstance(owner, Incomplete) else None)


def _literal(node: Node) -> Any:
    if node.type == "unary_expression":
        number = number_of(parts_of(node)[0]) if node.children[0].type == "-" else None
        return UNKNOWN if number is None else -number
    value = number_of(node) if node.type == "number" else string_of(node)
    return UNKNOWN if value is None else value
