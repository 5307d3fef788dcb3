from collections.abc import Iterator

from taskkit.base.errors import nearest
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_data import StaticState
from taskkit.lint.tasks.state_draws import placeholders
from taskkit.lint.tasks.state_paths import WrittenPath, written_paths
from taskkit.state.paths import Filter, lookup

_ASK = "When is the alarm Wake up?"


@rule(
    "TK431",
    "dangling-entity",
    "warning",
    Task,
    bad=clock_task("AnswerTask", _ASK, 'answer = ".alarms[label=Wakeup].time"'),
    good=clock_task("AnswerTask", _ASK, 'answer = ".alarms[label=Wake up].time"'),
)
def check(task: Task) -> Iterator[Problem]:
    """A path picks an item that is not in the app's data, and that nothing creates.

    The answer is then nothing, a goal on the item cannot be met, and its deletion is met from the start.
    A criterion is left alone where the agent may be meant to create the item.
    """
    for path in written_paths(task, "parameters", "criteria", "answer"):
        if "=" not in path.text or path.may_be_set_up or path.trace.missing:
            continue
        traces = [found for _, found in path.drawn_traces] or [path.trace]
        for pick in (pick for found in traces for pick in found.picks if not pick.matches):
            if not isinstance(pick.segment, Filter):
                continue
            field, value = pick.segment.field, pick.segment.value
            held = [str(found) for item in pick.items if (found := lookup(item, field)) is not None]
            if task.library == "bench_env" and any(value in text for text in held):
                continue  # MobileGym falls back to an item that contains the text
            if path.attribute != "criteria" or not _may_be_created(path, field, value):
                message = f"{path.text!r} picks nothing: {pick.parent} has no item whose {field} is {value!r}"
                remedy = f"Nearest: {', '.join(nearest(value, held, 3))}. Or add the item in _prepare."
                yield path.problem(message, remedy, value)
                break


def _may_be_created(path: WrittenPath, field: str, value: str) -> bool:
    task = path.task
    if path.goal is not None and path.goal.data is None:
        return False
    store = task.project.shared(StaticState).app(path.keys[1]) if path.keys[0] == "apps" else None
    if store is None or repr(value) in repr(store.values):
        return True  # it may be copied from another list, as goods are into a cart
    capabilities = task.attribute("capabilities")
    if capabilities and (not capabilities.known or "create" in repr(capabilities.data)):
        return True
    templates = task.attribute("templates")
    is_told = (
        bool(placeholders(path.text)) or not templates or not templates.known or value in repr(templates.data)
    )
    # An instruction that names the item and only sets a switch on it takes it to exist.
    goals = [other.goal for other in written_paths(task, "criteria") if f"[{field}=" in other.text]
    return is_told and not all(goal and isinstance(goal.data, bool) for goal in goals)
