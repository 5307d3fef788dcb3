from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.errors import nearest
from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task


@rule(
    "TK335",
    "unknown-app",
    "error",
    Task,
    bad=task_example('apps = ["Clock"]'),
    good=task_example('apps = ["clock"]'),
)
def check(task: Task) -> Iterator[Problem]:
    """An entry of `apps` that is no app's id.

    The app cannot be opened, and relative state paths start from nothing.
    """
    apps = task.attribute("apps")
    if apps and apps.text and not task.spec:
        yield apps.problem(apps.text, "`apps` is a string, not a list", f'Write apps = ["{apps.text}"].')
    # Outside a checkout, MobileGym's apps cannot be listed.
    if not apps or (task.library == "bench_env" and not task.project.layout.is_checkout):
        return
    for app in apps.elements():
        if app.text is not None and task.project.apps and app.text not in task.project.apps:
            remedy = f"Write an app's id. Nearest: {', '.join(nearest(app.text, task.project.apps, 3))}."
            yield app.problem(app.text, f"there is no app with the id {app.text!r}", remedy)
