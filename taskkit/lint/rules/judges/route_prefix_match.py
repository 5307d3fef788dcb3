import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import judge_functions
from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.model import Task

_TASK = """
    def is_successful(self, input):
        return input.route["path"]{}
"""


@rule(
    "TK410",
    "route-prefix-match",
    "warning",
    Task,
    bad=clock_task("BaseTask", "Open the settings.", _TASK.format('.startswith("/settings")')),
    good=clock_task("BaseTask", "Open the settings.", _TASK.format(' == "/settings"')),
)
def check(task: Task) -> Iterator[Problem]:
    """A judge accepts any route that starts with, or contains, some text.

    `/settings-help` then passes for `/settings`. Text that ends at a boundary, like `/chat/`, is left alone.
    """
    for function in judge_functions(task):
        for node in function.nodes:
            match node:
                case (
                    ast.Call(func=ast.Attribute(value=whole, attr="startswith"), args=[part])
                    | ast.Compare(left=part, ops=[ast.In()], comparators=[whole])
                ) if _is_route(function, whole):
                    wanted = task.resolve(part, function)
                    for text in filter(None, (value.text for value in wanted.elements() or [wanted])):
                        if text.startswith("/") and text[-1] not in "/?=&":
                            message = (
                                f"the route is matched in part, so {text + '-other'!r} passes for {text!r}"
                            )
                            remedy = f'Compare the whole path: path.partition("?")[0] == "{text}".'
                            yield function.problem(node, text, message, remedy)


def _is_route(function: Function, node: ast.AST, depth: int = 3) -> bool:
    """Whether the expression is text taken from `input.route`, directly or through local names."""
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        return False
    for inner in ast.walk(node):
        if isinstance(inner, ast.Attribute) and inner.attr == "route":
            return True
        for binding in function.bindings.get(inner.id, ()) if isinstance(inner, ast.Name) and depth else ():
            if isinstance(binding.target, ast.expr) and _is_route(function, binding.target, depth - 1):
                return True
    return False
