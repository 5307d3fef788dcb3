"""`{name}` in the attributes of a task."""

from __future__ import annotations

import re
from collections.abc import Iterator
from string import Formatter

from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.values import Value

JUDGED = ("criteria", "contains", "creates", "answer")
FILLED = (*JUDGED, "answer_fields", "expected_changes", "optimal_paths", "start")
"""Besides the templates, the attributes in which placeholders are filled. Only specs have three of them."""

_PLACEHOLDER = re.compile(r"\{\{|\{([^\W\d]\w*)(?:![rsa])?(?::[^{}\s]*)?\}")


def templates_of(task: Task) -> list[Value]:
    templates = task.attribute("templates")
    return [each for each in templates.elements() if each.text is not None] if templates else []


def template_names(template: str) -> list[str] | None:
    """The parameters that a template shows. None if `str.format` would refuse it."""
    try:
        fields = [name for _, name, _, _ in Formatter().parse(template) if name is not None]
    except ValueError:
        return None
    names = [re.split(r"[.\[]", name)[0] for name in fields]
    return list(dict.fromkeys(names)) if all(name and not name.isdigit() for name in names) else None


def shown_names(task: Task) -> set[str]:
    return {name for template in templates_of(task) for name in template_names(template.data) or ()}


def filled_attribute(task: Task, name: str) -> Value | None:
    return None if name in ("contains", "creates", "start") and not task.spec else task.attribute(name)


def placeholders_in(value: Value | None) -> Iterator[tuple[str, Value]]:
    """Each name, with the text that it is in."""
    for part in value.walk() if value else ():
        if part.text and "{" in part.text:
            yield from ((name, part) for name in dict.fromkeys(_PLACEHOLDER.findall(part.text)) if name)
