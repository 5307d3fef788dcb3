import ast
from collections.abc import Iterator
from contextlib import suppress

from taskkit.base.errors import TaskkitError
from taskkit.lint.project import Project
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import checkout_task
from taskkit.lint.rules.state._allowing import unmatched_pick
from taskkit.lint.tasks.evaluator import Evaluator
from taskkit.lint.tasks.model import TaskFile
from taskkit.lint.tasks.state_data import StaticState
from taskkit.lint.tasks.state_trace import trace
from taskkit.lint.tasks.values import Value
from taskkit.state.paths import AnyItem, parse

_TASK = checkout_task("CriteriaTask", "Show notes as a grid.", 'criteria = {"grid": True}')
_BASE = """
    class BaseTask:
        always_ignore = ["apps.notes.notes[{}].pinned"]
"""


@rule(
    "TK428",
    "ignore-pattern-never-matches",
    "error",
    TaskFile,
    bad=_TASK | {"bench_env/task/base.py": _BASE.format("")},
    good=_TASK | {"bench_env/task/base.py": _BASE.format("id=n1")},
)
def check(file: TaskFile) -> Iterator[Problem]:
    """The `always_ignore` of a checkout's `BaseTask` has `[]`, in a list whose items have ids.

    In MobileGym `[]` matches positions only, and such a list is diffed by id. What was to be ignored for
    every task counts as a side effect.
    """
    # The list belongs to no file of tasks, so it is reported with the first.
    unreported = file.project.shared(_dead_patterns)
    while unreported:
        yield unreported.pop(0)


def _dead_patterns(project: Project) -> list[Problem]:
    problems = []
    for pattern in _patterns(project):
        with suppress(TaskkitError):
            picks = trace(project.shared(StaticState), parse(pattern.text or "")).picks
            if pick := unmatched_pick(picks, AnyItem):
                message = (
                    f"{pattern.data!r} never matches, because {pick.parent} is diffed by {pick.identity}"
                )
                remedy = f"Pick items with [{pick.identity}=...], or make [] match items with ids too."
                problems.append(pattern.problem(pattern.data, message, remedy))
    return problems


def _patterns(project: Project) -> Iterator[Value]:
    path = project.layout.root / "bench_env" / "task" / "base.py"
    evaluator = project.shared(Evaluator)
    if project.wants(path) and path.is_file() and (module := evaluator.modules.load(path)):
        for node in module.tree.body:
            if isinstance(node, ast.ClassDef) and node.name == "BaseTask":
                patterns = evaluator.member(evaluator.class_of(module, node), "always_ignore")
                yield from patterns.elements() if patterns else ()
