from collections.abc import Iterator
from contextlib import suppress

from taskkit.base.errors import TaskkitError
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import checkout_task
from taskkit.lint.rules.state._allowing import has_stray_colon
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import WrittenPath, answer_slots, path_in, problem_at, written_paths
from taskkit.nav.written_steps import has_placeholder
from taskkit.sdk.placeholders import fill_text
from taskkit.sdk.roots import split_app

_METHOD = """
    def get_answer(self, input):
        return "07:30"
"""


@rule(
    "TK424",
    "colon-read-as-app",
    "error",
    Task,
    bad=checkout_task("AnswerTask", "When is tea?", 'answer = "07:30"'),
    good=checkout_task("AnswerTask", "When is tea?", _METHOD),
)
def check(task: Task) -> Iterator[Problem]:
    """An answer or a relative criteria key holds a colon that is not meant to name an app.

    MobileGym takes all before the first colon for an app's id, even in `07:30`, and so finds nothing.
    """
    if task.library != "bench_env":
        return
    for slot in answer_slots(task):
        if slot.text and path_in(slot) is None and ":" in slot.text:
            before = slot.text.partition(":")[0]
            if before not in task.project.apps and not has_placeholder(before):
                message = f"the answer {slot.text!r} is read as a path in the app {before!r}"
                yield problem_at(
                    task, "answer", slot, slot.text, message, "Return it from get_answer(self, input)."
                )
    for path in written_paths(task, "criteria", "answer"):
        if path.text.startswith(("apps.", "os.")) or split_app(path.text)[0]:
            continue
        if filled := next(filter(has_stray_colon, _spellings(path)), None):
            message = f"{filled!r} is read as a path in the app {filled.partition(':')[0]!r}"
            yield path.problem(message, f'Name the app first: "{task.app}:{path.text}".')


def _spellings(path: WrittenPath) -> Iterator[str]:
    yield path.text
    with suppress(TaskkitError, ValueError):
        yield from (fill_text(path.text, draw) for draw, _ in path.drawn_traces)
