"""JSON as people write it, checked against a model, with errors that point at the line."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from taskkit.base.errors import TaskkitError, nearest
from taskkit.base.files import read_text

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from pydantic import BaseModel
    from tree_sitter import Node

MAX_NESTING = 100

KeyPath = tuple[str | int, ...]
Model = TypeVar("Model", bound="BaseModel")

# An unclosed string or comment matches too, or every later quote would start another scan.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_STRING_OR_STRUCTURE = re.compile(rf"{_STRING}|[\[{{](?:\s*+,)?|[\]}}]|,(?=\s*+[\]}}])")
_STRING_OR_NUMBER = re.compile(rf"{_STRING}|(NaN|-?Infinity|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)")
_TYPE_WORDS = {
    "string": "text in quotes",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}


@dataclass(frozen=True)
class Document:
    """Plain data from a file. `line_of` gives the line of a key, or of the nearest one around it."""

    path: Path
    value: Any
    line_of: Callable[[KeyPath], int]

    def error(self, keys: KeyPath, message: str, remedy: str) -> TaskkitError:
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")
        text = f"{place}: {message}" if place else message
        return TaskkitError(text, file=self.path, line=self.line_of(keys), remedy=remedy)


def read_json(path: Path) -> Any:
    """The value in a JSON file, which may have comments and trailing commas."""
    return read_document(path).value


def read_model(path: Path, model: type[Model]) -> Model:
    """A JSON file that a user wrote, as an instance of `model`."""
    return validate(read_document(path), model)


def read_document(path: Path) -> Document:
    return parse_document(read_text(path), path)


def parse_document(text: str, path: Path) -> Document:
    text = _strict_json(text, path)
    if not text.strip():
        raise TaskkitError("the file is empty", file=path, line=1, remedy="Write a JSON value in it.")
    try:
        value = json.loads(text, object_pairs_hook=_unique, parse_constant=_finite, parse_float=_finite)
    except json.JSONDecodeError as error:
        excerpt = text[error.pos : error.pos + 20].partition("\n")[0]
        raise TaskkitError(
            f"not valid JSON at {excerpt!r} (column {error.colno}): {error.msg.removesuffix(' at')}",
            file=path,
            line=error.lineno,
            remedy="Check the commas and brackets, and put keys and text in straight double quotes.",
        ) from None
    except ValueError:
        raise _refused_token(text, path) from None
    return Document(path, value, partial(_line_of_keys, text, path))


def _strict_json(text: str, path: Path) -> str:
    """`text` with blanks for its comments and trailing commas, so that every byte stays in its place."""
    depth = 0

    def refuse(match: re.Match[str], message: str, remedy: str) -> TaskkitError:
        return TaskkitError(message, file=path, line=_line_at(match.string, match.start()), remedy=remedy)

    def blank_comment(match: re.Match[str]) -> str:
        if match[0].startswith("/*") and not match[0][2:].endswith("*/"):
            raise refuse(match, "this comment never ends", "Close it with */.")
        return (
            match[0] if match[0][0] == '"' else re.sub(".", lambda one: " " * len(one[0].encode()), match[0])
        )

    def blank_comma(match: re.Match[str]) -> str:
        nonlocal depth
        depth += (match[0][0] in "[{") - (match[0][0] in "]}")
        if depth > MAX_NESTING:
            raise refuse(match, f"nested deeper than the limit of {MAX_NESTING} levels", "Flatten it.")
        return " " if match[0] == "," else match[0]

    return _STRING_OR_STRUCTURE.sub(blank_comma, _STRING_OR_COMMENT.sub(blank_comment, text))


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("repeated key")
    return fields


def _finite(token: str) -> float:
    if not math.isfinite(number := float(token)):
        raise ValueError("not finite")
    return number


def _refused_token(text: str, path: Path) -> TaskkitError:
    """Find the repeated key or the impossible number, whose position `json` does not tell."""
    for found in _STRING_OR_NUMBER.finditer(text):
        if found[1] and not math.isfinite(float(found[1])):
            message, line = (
                f"{found[1][:20]} is not a number that JSON can hold",
                _line_at(text, found.start()),
            )
            return TaskkitError(message, file=path, line=line, remedy="Put it in quotes.")
    seen: set[KeyPath] = set()
    for keys, node in values_in(text, path):
        if keys in seen:
            message = f"the key {keys[-1]!r} appears twice"
            return TaskkitError(message, file=path, line=line_of(node), remedy="Keep one of the two.")
        seen.add(keys)
    return TaskkitError("not valid JSON", file=path, remedy="Check its keys and numbers.")


def values_in(text: str, path: Path) -> Iterator[tuple[KeyPath, Node]]:
    """For each value: the keys that lead to it, and its node, which for a field includes the key."""
    import tree_sitter_json
    from tree_sitter import Language, Parser

    def below(keys: KeyPath, node: Node) -> Iterator[tuple[KeyPath, Node]]:
        yield keys, node
        value = node.children[-1] if node.type == "pair" else node
        for at, child in enumerate(value.named_children if value.type in ("object", "array") else ()):
            yield from below(
                (*keys, json.loads(child.children[0].text or "") if child.type == "pair" else at), child
            )

    # The grammar has no plus sign in an exponent.
    strict = re.sub(r"(?<=[0-9][eE])\+(?=[0-9]+\s*[],}])", "0", _strict_json(text, path))
    for root in Parser(Language(tree_sitter_json.language())).parse(strict.encode()).root_node.named_children:
        yield from below((), root)


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def _line_of_keys(text: str, path: Path, wanted: KeyPath) -> int:
    around = (node for keys, node in values_in(text, path) if keys == wanted[: len(keys)])
    return max(map(line_of, around), default=1)


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


@cache
def schema_of(model: type[BaseModel]) -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}


def validate(document: Document, model: type[Model]) -> Model:
    """Check the format version, then the model's JSON Schema, then the model's own rules."""
    import jsonschema
    import pydantic

    _check_version(document, model)
    faults = map(_cause, jsonschema.Draft202012Validator(schema_of(model)).iter_errors(document.value))
    if first := next(faults, None):
        # A misspelt key is both missing and unknown, and only the latter tells its line.
        if first.validator == "required":
            first = next((fault for fault in faults if fault.validator == "additionalProperties"), first)
        raise document.error(*_explain(first))
    try:
        return model.model_validate(document.value)
    except pydantic.ValidationError as error:
        detail = error.errors()[0]
        message = detail["msg"].removeprefix("Value error, ")
        raise document.error(detail["loc"], message, "Correct it and run the command again.") from None


def _check_version(document: Document, model: type[BaseModel]) -> None:
    schema = schema_of(model).get("properties", {}).get("version", {})
    known = max(schema.get("enum") or [schema.get("const", schema.get("default"))])
    found = document.value.get("version") if isinstance(document.value, dict) else None
    if isinstance(known, int) and isinstance(found, int) and found > known:
        message = f"the file has format version {found}, and this taskkit reads up to version {known}"
        raise document.error(("version",), message, "Upgrade taskkit.")


def _cause(fault: ValidationError) -> ValidationError:
    """Where a value fits none of several forms, its fault in the form that it comes closest to."""
    forms: dict[object, list[ValidationError]] = {}
    for inner in fault.context or ():
        forms.setdefault(inner.relative_schema_path[0], []).append(inner)
    of_its_type = [
        form
        for form in forms.values()
        if not any(inner.validator == "type" and not inner.relative_path for inner in form)
    ]
    if not of_its_type:
        return fault
    closest = min(of_its_type, key=lambda form: (any(f.validator == "const" for f in form), len(form)))
    return _cause(next((f for f in closest if f.validator == "additionalProperties"), closest[0]))


def _explain(fault: ValidationError) -> tuple[KeyPath, str, str]:
    keys = tuple(fault.absolute_path)
    found: Any = fault.instance
    rule: Any = fault.validator_value
    schema: Any = fault.schema
    properties = schema.get("properties", {})
    shown = json.dumps(found, ensure_ascii=False)
    shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
    if fault.validator == "additionalProperties":
        key = next(key for key in found if key not in properties)
        return (*keys, key), "unknown key", f"Nearest: {', '.join(nearest(key, properties))}"
    if fault.validator == "required":
        key = next(key for key in rule if key not in found)
        strangers = nearest(key, (name for name in found if name not in properties), 1)
        remedy = f"Add it, or rename {strangers[0]!r} if that was meant." if strangers else "Add it."
        return keys, f"the key {key!r} is missing", remedy
    if fault.validator in ("enum", "const"):
        choices = rule if fault.validator == "enum" else [rule]
        return (
            keys,
            f"{shown} is not allowed",
            f"Nearest: {', '.join(nearest(str(found), map(str, choices)))}",
        )
    if types := [inner.validator_value for inner in fault.context or [fault] if inner.validator == "type"]:
        names = [name for kind in types for name in (kind if isinstance(kind, list) else [kind])]
        expected = " or ".join(dict.fromkeys(_TYPE_WORDS[str(name)] for name in names if name != "null"))
        return keys, f"{shown} has the wrong type", f"Write {expected or 'null'}."
    return keys, fault.message.replace(repr(found), shown), schema.get("description", "Correct the value.")
