import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import checks_of, returned
from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.model import Task

_TASK = """
    def is_successful(self, input):
        early = [alarm for alarm in input.apps["clock"]["alarms"] if alarm["time"] < "07:00"]
        return {}all(alarm["enabled"] for alarm in early)
"""


@rule(
    "TK406",
    "empty-checks-pass",
    "warning",
    Task,
    bad=clock_task("BaseTask", "Turn on each alarm before 7.", _TASK.format("")),
    good=clock_task("BaseTask", "Turn on each alarm before 7.", _TASK.format("bool(early) and ")),
)
def check(task: Task) -> Iterator[Problem]:
    """A verdict is `all(...)` of a selection that may be empty.

    `all([])` is true, so when nothing is selected, any episode passes.
    """
    verdicts = [
        (found.function, found.entries["passed"]) for found in checks_of(task) if "passed" in found.entries
    ]
    if whole := task.method("is_successful"):
        verdicts += [(whole, result) for result in returned(whole)]
    for function, verdict in verdicts:
        match _assigned(function, verdict):
            case (
                ast.Call(func=ast.Name(id="all"), args=[ast.GeneratorExp() | ast.ListComp() as loop]) as call
            ):
                items = loop.generators[0].iter
                if _is_selection(function, loop) and not _is_tested(function, items):
                    name = ast.unparse(items)
                    message = f"all(...) passes when nothing is selected from {name}"
                    remedy = "Keep the selection in a name, and raise or fail the check when it is empty."
                    yield function.problem(call, name, message, remedy)


def _assigned(function: Function, node: ast.AST) -> ast.AST:
    bindings = function.bindings.get(node.id, ()) if isinstance(node, ast.Name) else ()
    target = bindings[0].target if len(bindings) == 1 else None
    return target if isinstance(target, ast.AST) else node


def _is_selection(function: Function, loop: ast.GeneratorExp | ast.ListComp) -> bool:
    first = loop.generators[0]
    source = _assigned(function, first.iter)
    is_filtered = isinstance(source, ast.ListComp | ast.SetComp) and bool(source.generators[0].ifs)
    return is_filtered or bool(first.ifs)


def _is_tested(function: Function, items: ast.expr) -> bool:
    """Whether the function looks anywhere at how many items there are."""
    for node in function.nodes if isinstance(items, ast.Name) else ():
        if isinstance(node, ast.Name) and node.id == getattr(items, "id", None):
            match function.parents[node]:
                case ast.If() | ast.IfExp() | ast.Assert() | ast.BoolOp() | ast.UnaryOp():
                    return True
                case ast.Call(func=ast.Name(id="len" | "bool")):
                    return True
    return False
