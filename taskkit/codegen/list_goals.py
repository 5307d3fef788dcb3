"""`check_goals` for goals that `criteria` cannot state: a list holds a value, or does not."""

from __future__ import annotations

from taskkit.codegen.expressions import Code, filled, literal
from taskkit.codegen.names import snake
from taskkit.codegen.spec import TaskSpec


def read_list(state: str, path: str) -> str:
    return f"BaseApp({state}).get_list({literal(filled(path))})"


def write_check_goals(spec: TaskSpec, *, extends_base: bool) -> str:
    lines: list[str] = []
    checks: list[object] = [Code("*super().check_goals(input)")] if extends_base else []
    for number, goal in enumerate(spec.contains, start=1):
        root, _, path = spec.absolute(goal.path).partition(".")
        state = "input.os"
        if root == "apps":
            app, _, path = path.partition(".")
            state = f"input.apps[{app!r}]"
        held = snake(f"{path.rpartition('.')[2]} now", "held") + (f"_{number}" if number > 1 else "")
        items = read_list(state, path)
        lines.append(f"{held} = {f'[item[{goal.key!r}] for item in {items}]' if goal.key else items}")
        value = literal(filled(goal.value))
        checks.append(
            {
                "field": filled(goal.path),
                "expected": filled(f"{'with' if goal.present else 'without'} {goal.value}"),
                "actual": Code(held),
                "passed": Code(f"{value} {'in' if goal.present else 'not in'} {held}"),
            }
        )
    body = "".join(f"    {line}\n" for line in [*lines, f"return {literal(checks)}"])
    return f"def check_goals(self, input):\n{body}"
