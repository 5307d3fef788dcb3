from __future__ import annotations

import json
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.placeholders import (
    templates_of,
)


@rule(
    "TK323",
    "description-for-templates",
    "error",
    Task,
    bad=task_example('description = "Turn on the morning alarm"'),
    good=task_example('templates = ["Turn on the morning alarm"]'),
)
def check(task: Task) -> Iterator[Problem]:
    """A task that sets `description` in place of `templates`.

    `description` is what the library renders from `templates`. Setting it turns that off: no parameter is
    filled in, and tools that read `templates` find no instruction.
    """
    description = task.attribute("description")
    if description and not task.method("description") and (task.spec or description.text is not None):
        text = json.dumps(description.text or "...", ensure_ascii=False)
        remedy = f'Write "templates": [{text}].' if task.spec else f"Write templates = [{text}]."
        if templates_of(task):
            remedy = "Remove it: `templates` has the instruction."
        yield description.problem(
            "description", "`description` is set, but the instruction belongs in `templates`", remedy
        )
