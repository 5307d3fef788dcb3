from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task

_PROMISE = re.compile(r"^\s*(?:Injection|Injects?|注入)\s*[:\uff1a](.+)", re.MULTILINE | re.IGNORECASE)
_DISCLAIMER = re.compile(
    r"^\s*(no(ne|thing|t)?\b|n/a|无|不)|无需|不需要|困难|not needed|too hard", re.IGNORECASE
)


@rule(
    "TK313",
    "injection-missing",
    "warning",
    Task,
    bad=task_example('''
        """Injection: the alarm starts off."""
        criteria = {"alarms[id=a1].enabled": True}
        '''),
    good=task_example('''
        """Injection: the alarm starts off."""
        criteria = {"alarms[id=a1].enabled": True}

        async def _prepare(self, env):
            await env.set_state({"apps": {"clock": {"alarms[id=a1]": {"enabled": False}}}})
        '''),
)
def check(task: Task) -> Iterator[Problem]:
    """A docstring that promises injected state, in a task that has no set-up.

    The task starts from the app's ordinary data, so the case that it was designed around may never occur.
    """
    docstring = ast.get_docstring(task.node) if task.node else None
    promise = _PROMISE.search(docstring or "")
    if not promise or _DISCLAIMER.search(promise[1]) or task.is_opaque:
        return
    if not any(map(task.attribute, ("setup", "_prepare", "_post_sample"))):
        yield task.problem(
            "_prepare/_post_sample",
            f"the docstring promises an injection ({promise[1].strip()!r}), but the task has no set-up",
            "Inject it in `_prepare` or `_post_sample`, or correct the docstring.",
        )
