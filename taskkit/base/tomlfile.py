"""TOML files, with the line of whatever is wrong in them."""

from __future__ import annotations

import json
import re
import tomllib
from functools import partial
from pathlib import Path
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.base.jsonfile import Document, KeyPath

_STRING_OR_COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|#.*""")
_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")


def read_toml(path: Path) -> Document:
    text = read_text(path)
    value = parse_toml(text, path)
    return Document(path, value, partial(toml_line_of, text, value, ()))


def parse_toml(text: str, path: Path) -> Any:
    try:
        # Through JSON, so that a date becomes text, which the schema's errors can show.
        return json.loads(json.dumps(tomllib.loads(text), default=str))
    except tomllib.TOMLDecodeError as error:
        position = _POSITION.search(str(error))
        line = int(position[1]) if position and position[1] else text.rstrip().count("\n") + 1
        message = f"not valid TOML: {_POSITION.sub('', str(error))}"
        remedy = "Check the brackets and commas, and put text in straight quotes."
        raise TaskkitError(message, file=path, line=line, remedy=remedy) from None
    except RecursionError:
        raise TaskkitError("the file is nested too deeply", file=path, remedy="Flatten it.") from None


def toml_line_of(text: str, table: Any, outer: tuple[str, ...], keys: KeyPath) -> int:
    """tomllib keeps no positions, so look for each key, or item of a list, after the one before it."""
    code = _STRING_OR_COMMENT.sub(lambda match: match[1] or "", text)
    patterns = [_key_pattern(key) for key in outer]
    for key in keys:
        if isinstance(key, int):
            patterns.append(re.escape(str(table[key])))
        else:
            patterns.append(_key_pattern(key))
        table = table[key]
    position = 0
    for pattern in patterns:
        if found := re.compile(pattern, re.MULTILINE).search(code, position):
            position = found.end()
    return code.count("\n", 0, position) + 1


def _key_pattern(key: str) -> str:
    return rf"""(?:^|[\[{{,.])[ \t]*["']?{re.escape(key)}["']?(?=[ \t]*[=.\]])"""
