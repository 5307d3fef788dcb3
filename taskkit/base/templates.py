"""`{name}` in the strings of a task."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from string import Formatter
from typing import Any

# A doubled brace, or a name with its format. Neither a pattern's `{4}` nor `{key: value}` is one.
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^\W\d][\w-]*)((?:![rsa])?(?::(?! )[^{}]*)?)\}")


def placeholder(name: str) -> str:
    return f"{{{name}}}"


def escape(text: str) -> str:
    """`text` as a template that renders to itself."""
    return text.replace("{", "{{").replace("}", "}}")


def constant(value: Any) -> Any:
    """A value as a template that gives itself."""
    if isinstance(value, dict):
        return {constant(key): constant(item) for key, item in value.items()}
    if isinstance(value, list):
        return [constant(item) for item in value]
    return escape(value) if isinstance(value, str) else value


def strict(value: Any) -> Any:
    """The same templates as `str.format` takes them: each brace that is no placeholder is doubled."""
    if isinstance(value, dict):
        return {strict(key): strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return [strict(item) for item in value]
    if not isinstance(value, str):
        return value
    return re.sub(f"{PLACEHOLDER.pattern}|[{{}}]", lambda found: found[0] * (1 + (len(found[0]) == 1)), value)


def sole_placeholder(value: object) -> str | None:
    """The name in a value that is exactly `{name}`, which keeps the parameter's type."""
    match = PLACEHOLDER.fullmatch(value) if isinstance(value, str) else None
    return match[1] if match and not match[2] else None


def formatted(found: re.Match[str], value: object) -> str:
    """The text in place of a placeholder, by the rules of `str.format`."""
    return f"{{{found[2]}}}".format(value)


def reworded(template: str, templates: Mapping[str, str]) -> str:
    """With other templates in the place of these names."""
    return PLACEHOLDER.sub(lambda found: templates.get(found[1] or "", found[0]), template)


def template_fields(template: str) -> list[str] | None:
    """What stands in its braces, less the format. None if they do not match."""
    try:
        return [name for _, name, _, _ in Formatter().parse(template) if name is not None]
    except ValueError:
        return None


def template_names(template: str) -> list[str] | None:
    """The parameters that an instruction shows. None if `str.format` would refuse it."""
    if (fields := template_fields(template)) is None:
        return None
    names = [re.split(r"[.\[]", name)[0] for name in fields]
    return list(dict.fromkeys(names)) if all(name and not name.isdigit() for name in names) else None


def placeholders_in(value: object) -> Iterator[str]:
    """Every name used in a string, or anywhere in the lists and dicts around it."""
    if isinstance(value, str):
        yield from (match[1] for match in PLACEHOLDER.finditer(value) if match[1])
    elif isinstance(value, dict):
        yield from placeholders_in([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from placeholders_in(item)
