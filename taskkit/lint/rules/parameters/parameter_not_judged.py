from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    Parameter,
    parameters_of,
)
from taskkit.lint.tasks.placeholders import (
    JUDGED,
    filled_attribute,
    placeholders_in,
    shown_names,
    templates_of,
)
from taskkit.lint.tasks.reads import Reads, reads_of

_JUDGES = ("check_goals", "is_successful", "evaluate", "get_answer", "get_expected_response")
_SET_UP = ("setup", "_prepare", "_post_sample")
_DESCRIBES = r"\{NAME\}\W?(的|[这那][个条笔首本场位封张]|'s\b)|\bthe \w+ (titled|named|called) \W?\{NAME\}"


@rule(
    "TK306",
    "parameter-not-judged",
    "error",
    Task,
    bad=task_example("""
        templates = ["Snooze for {minutes} minutes"]
        parameters = {"minutes": {"type": "enum", "values": [5, 10], "default": 5}}
        criteria = {"settings.snoozeMinutes": 5}
        """),
    good=task_example("""
        templates = ["Snooze for {minutes} minutes"]
        parameters = {"minutes": {"type": "enum", "values": [5, 10], "default": 5}}
        criteria = {"settings.snoozeMinutes": "{minutes}"}
        """),
)
def check(task: Task) -> Iterator[Problem]:
    """A parameter that the instruction asks for, and the judge never reads.

    An agent that gets it wrong still passes. Left alone are a label drawn together with a judged id, a value
    that the set-up puts on the phone, one that it takes from what the judge works out in the same way, and
    fixed words that only say which thing is meant.
    """
    shown = shown_names(task)
    judged = _judged_names(task) if shown else None
    if judged is None:
        return
    parameters = parameters_of(task)
    for parameter in parameters:
        followed = parameter.get("follows")
        together = {member.data for member in parameter.members}
        together |= {parameter.name, followed.data} if followed and followed.text else set()
        if together & judged:
            judged |= together
    declared = {member.data: member for parameter in parameters for member in parameter.members}
    declared |= {parameter.name: parameter.key for parameter in parameters}
    judged |= {each.name for each in parameters if each.name in shown - judged and _is_context(task, each)}
    for name, place in declared.items():
        if name in shown and name not in judged:
            yield place.problem(
                name,
                f"the instruction asks for {{{name}}}, but the judge never reads it",
                f'Check it: "{{{name}}}" in `criteria`, or self.p.{name} in the judge.',
            )


def _judged_names(task: Task) -> set[str] | None:
    """What the judge or the set-up reads. None if there is no judge, or it cannot be followed."""
    declared = [value for name in JUDGED if (value := filled_attribute(task, name))]
    judges = [method for name in (*_JUDGES, *JUDGED) if (method := task.method(name))]
    if not declared and not judges:
        return None
    judges += [part.data for value in declared for part in value.walk() if isinstance(part.data, Function)]
    code = reads_of(task, *judges)
    if code.escapes or task.is_opaque or not all(value.known for value in declared):
        task.project.unknown["parameter uses"] += 1
        return None
    in_text = {name for value in declared for name, _ in placeholders_in(value)}
    return (
        code.parameters | in_text | task.names_in_code | _planted_names(task, code) | _derived(task, judges)
    )


def _derived(task: Task, judges: Sequence[Function]) -> set[str]:
    """What the set-up assigns from a variable that a judge defines by the same code."""

    def assignments(functions: Iterable[Function]) -> list[ast.Assign]:
        return [node for function in functions for node in function.nodes if isinstance(node, ast.Assign)]

    reached = list(judges)
    for function in reached:
        called = (task.method(node.attr) for node in function.nodes if isinstance(node, ast.Attribute))
        reached += [each for each in dict.fromkeys(called) if each and each not in reached]
    own = assignments(filter(None, map(task.method, _SET_UP)))
    theirs = {*map(ast.dump, assignments(reached))}
    shared = {ast.unparse(each.targets[0]) for each in own if ast.dump(each) in theirs}
    return {
        target.attr
        for each in own
        if isinstance(target := each.targets[0], ast.Attribute)
        and any(isinstance(node, ast.Name) and node.id in shared for node in ast.walk(each.value))
    }


def _planted_names(task: Task, judge: Reads) -> set[str]:
    """What the set-up puts on the phone, or hands on to the judge."""
    if start := filled_attribute(task, "start"):
        return {name for value in start.children for name, _ in placeholders_in(value)}
    set_up = reads_of(task, *filter(None, map(task.method, _SET_UP)))
    if set_up.written or set_up.writes_unknown or set_up.attributes & judge.attributes:
        return set_up.parameters
    steering = {name for name, uses in set_up.required.items() if all(_only_steers(*use) for use in uses)}
    return set_up.parameters - steering


def _only_steers(function: Function, read: ast.expr) -> bool:
    """Whether a read only picks the record or the value to start from, as when a goal is inverted."""
    match parent := function.parents[read]:
        case ast.FormattedValue():
            return "={" in ast.unparse(function.parents[parent])
        case ast.IfExp(test=test):
            return test is read
    return isinstance(parent, ast.Compare | ast.UnaryOp)


def _is_context(task: Task, parameter: Parameter) -> bool:
    """Whether it never varies, and either describes something or is spelt out in the judge."""
    if not parameter.is_fixed:
        return False
    describes = re.compile(_DESCRIBES.replace("NAME", re.escape(parameter.name)))
    if any(describes.search(template.data) for template in templates_of(task)):
        return True
    default = parameter.get("default")
    declared = [
        part.data for name in JUDGED if (value := filled_attribute(task, name)) for part in value.walk()
    ]
    judges = filter(None, map(task.method, _JUDGES))
    written = [node.value for judge in judges for node in judge.nodes if isinstance(node, ast.Constant)]
    return default is not None and default.data in [*declared, *written]
