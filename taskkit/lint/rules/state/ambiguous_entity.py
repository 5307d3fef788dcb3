from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import Draw, placeholders, pool
from taskkit.lint.tasks.state_paths import problem_at, written_paths
from taskkit.state.paths import Filter, render

_ASK = "Turn off the weekday alarm."


@rule(
    "TK432",
    "ambiguous-entity",
    "warning",
    Task,
    bad=clock_task("CriteriaTask", _ASK, 'criteria = {"alarms[repeat=weekdays].enabled": False}'),
    good=clock_task(
        "CriteriaTask", "Turn off the alarm Wake up.", 'criteria = {"alarms[label=Wake up].enabled": False}'
    ),
)
def check(task: Task) -> Iterator[Problem]:
    """Several items of the app's data fit the words by which a task picks one.

    The judge takes one of them, so an agent that takes another fails, though it followed the instruction.
    """
    yield from _ambiguous_filters(task)
    yield from _ambiguous_draws(task)


def _ambiguous_filters(task: Task) -> Iterator[Problem]:
    for path in written_paths(task, "criteria", "answer"):
        if "=" not in path.text or path.may_be_set_up or (path.goal and path.goal.data is None):
            continue
        for _, found in path.drawn_traces:
            picks = [
                pick for pick in found.picks if isinstance(pick.segment, Filter) and len(pick.matches) > 1
            ]
            has_one_answer = path.attribute == "answer" and len(set(map(repr, found.values))) == 1
            if picks and not has_one_answer:
                pick = picks[0]
                fits = f"{render([pick.segment])} fits {len(pick.matches)} items of {pick.parent}"
                message = f"{path.text!r} judges only the first item, but {fits}"
                remedy = "Pick the item by a field that is unique, and name that in the instruction."
                yield path.problem(message, remedy)
                break


def _ambiguous_draws(task: Task) -> Iterator[Problem]:
    """Records that a group can draw, and that the instruction words alike."""
    parameters, templates = task.attribute("parameters"), task.attribute("templates")
    if not (parameters and templates and templates.known) or task.method("_prepare"):
        return
    shown = set(placeholders(*(template.data for template in templates.elements())))
    for key, entry in parameters.items():
        if not (entry.known and entry.get("fields") and entry.get("source")):
            continue
        seen: dict[str, Draw] = {}
        for draw in pool(task, key.data, entry) or ():
            words = ", ".join(f"{name} {value!r}" for name, value in draw.items() if name in shown)
            if words and seen.setdefault(words, draw) != draw:
                message = f"{key.data!r} draws from several records that all read as {words}"
                remedy = (
                    "Name a unique field in the instruction, or draw with a sampler that leaves these out."
                )
                yield problem_at(task, "parameters", key, key.data, message, remedy)
                break
