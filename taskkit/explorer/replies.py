"""Results and errors as the page gets them."""

from __future__ import annotations

import json
import re
import traceback
from dataclasses import asdict, is_dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from taskkit.base.errors import TaskkitError

# The library's remedies speak of flags, for which the page has fields or nothing.
_FIELDS = {"--name": "the field Name", "--suite": "the field Suite", "--from": "another screen to start from"}


def as_json(result: object) -> bytes:
    return json.dumps(result, default=_plain).encode()


def _plain(value: object) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump()
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)


def problem_of(error: Exception) -> dict[str, Any]:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        return {
            "message": f"bad request: {place}: {first['msg']}" if place else f"bad request: {first['msg']}"
        }
    if isinstance(error, TaskkitError):
        place = ":".join(str(part) for part in (error.file, error.line) if part is not None)
        return {"message": error.message, "remedy": _without_flags(error.remedy), "place": place or None}
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return {
        "message": f"unexpected {type(error).__name__}: {error}",
        "place": f"{frame.filename}:{frame.lineno}",
    }


def _without_flags(remedy: str | None) -> str | None:
    return remedy and re.sub(r"`?(--(?:name|suite|from))\b(?: [A-Z]+\b)?`?", lambda m: _FIELDS[m[1]], remedy)
