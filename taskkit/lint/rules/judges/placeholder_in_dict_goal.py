from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import checkout_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import placeholders
from taskkit.lint.tasks.state_paths import written_paths

_TASK = """
    parameters = {{"title": {{"type": "string", "default": "Coffee"}}}}
    criteria = {}
"""
_ASK = "Rename the note Tea to {title}."


@rule(
    "TK411",
    "placeholder-in-dict-goal",
    "error",
    Task,
    bad=checkout_task("CriteriaTask", _ASK, _TASK.format('{"notes[id=n1]": {"title": "{title}"}}')),
    good=checkout_task("CriteriaTask", _ASK, _TASK.format('{"notes[id=n1].title": "{title}"}')),
)
def check(task: Task) -> Iterator[Problem]:
    """A criterion expects a dict with a placeholder in it.

    MobileGym fills in text and lists, but not dicts. The braces stay, so the state never matches.
    """
    parameters = task.attribute("parameters")
    for path in written_paths(task, "criteria") if task.library == "bench_env" and parameters else ():
        dicts = [value for value in path.goal.walk() if isinstance(value.data, dict)] if path.goal else []
        texts = [value.text for holder in dicts for value in holder.walk() if value.text]
        if names := [name for name in placeholders(*texts) if parameters and parameters.key(name)]:
            message = f"{{{names[0]}}} is never filled in, because {path.text!r} expects a dict"
            yield path.problem(message, f'Write a criterion for each key: "{path.text}.<key>": value.')
