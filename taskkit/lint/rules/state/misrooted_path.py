import re
from collections.abc import Iterator
from contextlib import suppress

from taskkit.base.errors import TaskkitError, nearest
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_data import StaticState
from taskkit.lint.tasks.state_paths import WrittenPath, answer_slots, path_in, problem_at, written_paths
from taskkit.lint.tasks.state_trace import trace
from taskkit.nav.written_steps import has_placeholder
from taskkit.sdk.roots import split_app
from taskkit.state.paths import Key, parse, render


@rule(
    "TK423",
    "misrooted-path",
    "error",
    Task,
    bad=clock_task("AnswerTask", "How long is a snooze?", 'answer = "settings.snoozeMinutes"'),
    good=clock_task("AnswerTask", "How long is a snooze?", 'answer = ".settings.snoozeMinutes"'),
)
def check(task: Task) -> Iterator[Problem]:
    """A state path cannot be read, or does not start where its attribute needs it to.

    A `source` starts with `apps.` or `os.`, and an answer with a dot. With several apps, an entry of
    `expected_changes` starts with an app's id. Written otherwise, the path silently finds nothing.
    """
    for path in written_paths(task):
        try:
            parse(path.text)
        except TaskkitError as error:
            yield path.problem(error.message, error.remedy or "")
        else:
            yield from _wrong_root(path)
    for slot in answer_slots(task):
        if slot.text and path_in(slot) is None and (meant := _meant_answer(task, slot.text)):
            message = f"the answer {slot.text!r} is taken as that very text, not as a path"
            yield problem_at(task, "answer", slot, slot.text, message, meant)


def _wrong_root(path: WrittenPath) -> Iterator[Problem]:
    task, text = path.task, path.text
    if has_placeholder("".join(path.keys[:2])) or not path.keys or task.apps is None:
        return
    first = task.app or "<app>"
    is_excuse = path.attribute == "expected_changes"
    if path.keys[0] not in ("apps", "os"):
        yield path.problem(
            f"{text!r} does not start with apps. or os.", f'Write "apps.{first}.{text.lstrip(".")}".'
        )
    elif is_excuse and task.library == "bench_env" and (app := split_app(text))[0]:
        yield path.problem(
            f"{text!r} excuses nothing: a colon names no app here", f'Write "apps.{app[0]}.{app[1]}".'
        )
    elif path.segments[:1] == (Key("apps"),) and isinstance(named := (*path.segments, None)[1], Key):
        if named.name in task.project.apps or named.name in task.apps or named.name == "answer_sheet":
            return
        if is_excuse and not text.startswith("apps.") and not split_app(text)[0]:
            message = f"{text!r} does not start with an app's id, as it must unless the task has one app"
            yield path.problem(message, f'Write "{first}.{text}", or name another of its apps.')
        else:
            remedy = f"Nearest: {', '.join(nearest(named.name, task.project.apps, 3)) or 'none'}."
            yield path.problem(f"{text!r} names the unknown app {named.name!r}", remedy)


def _meant_answer(task: Task, text: str) -> str | None:
    """How to write a literal answer that spells a real path."""
    if not re.fullmatch(r"[A-Za-z_]\w*[.\[].*", text):
        return None
    with suppress(TaskkitError):
        is_absolute = text.startswith(("apps.", "os."))
        segments = parse(text if is_absolute else f"apps.{task.app}.{text}")
        if trace(task.project.shared(StaticState), segments).values:
            if text.startswith("os."):
                return "An answer's path cannot reach the OS. Read input.os_init in get_answer(self, input)."
            prefix = "" if segments[1] == Key(task.app or "") else f"{render(segments[1:2])}:"
            return f'Write "{prefix}.{render(segments[2:])}".'
    return None
