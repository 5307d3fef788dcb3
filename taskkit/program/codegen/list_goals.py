"""`check_goals` for what `criteria` cannot state: a list holds a value, lacks it, or has a new record."""

from __future__ import annotations

from taskkit.base.names import snake
from taskkit.program.codegen.spec import Membership, TaskSpec
from taskkit.source.python_literals import Code, filled, literal

_Check = tuple[list[str], dict[str, object]]
"""The lines that lead up to a check, and the check."""


def read_list(state: str, path: str) -> str:
    return f"BaseApp({state}).get_list({literal(filled(path))})"


def write_check_goals(spec: TaskSpec, *, extends_base: bool) -> str:
    """A new record gets the check that a program has for it. Others beside it are left to the allow-list."""
    written = [_membership(spec, goal, _suffix(number)) for number, goal in enumerate(spec.contains)]
    lines = [line for lead, _ in written for line in lead]
    checks: list[object] = [Code("*super().check_goals(input)")] if extends_base else []
    checks += [check for _, check in written]
    if spec.creates:
        paths = [literal(filled(spec.absolute(goal.path))) for goal in spec.creates]
        contents = [literal(filled(goal.content)) for goal in spec.creates]
        names = [f"wanted{_suffix(number)}" for number in range(len(paths))]
        lines += ["checks = Checks(input)", *map("{} = {}".format, names, contents)]
        added = map("checks.added({0}, {1}, among={1})".format, paths, names)
        checks.append(Code(f"*checks.only([{', '.join(added)}], {', '.join(dict.fromkeys(paths))})"))
    result = literal(checks) if len(checks) > 1 or not spec.creates else literal(checks[0]).removeprefix("*")
    return "def check_goals(self, input):\n" + "".join(
        f"    {line}\n" for line in [*lines, f"return {result}"]
    )


def _suffix(number: int) -> str:
    return f"_{number + 1}" if number else ""


def _rooted(spec: TaskSpec, path: str) -> tuple[str, str]:
    """The part of the judge's input that holds a path, and the rest of the path."""
    root, _, rest = spec.absolute(path).partition(".")
    if root != "apps":
        return "input.os", rest
    app, _, rest = rest.partition(".")
    return f"input.apps[{app!r}]", rest


def _membership(spec: TaskSpec, goal: Membership, suffix: str) -> _Check:
    state, path = _rooted(spec, goal.path)
    held = snake(f"{path.rpartition('.')[2]} now", "held") + suffix
    items = read_list(state, path)
    check = {
        "field": filled(goal.path),
        "expected": filled(f"{'with' if goal.present else 'without'} {goal.value}"),
        "actual": Code(held),
        "passed": Code(f"{literal(filled(goal.value))} {'in' if goal.present else 'not in'} {held}"),
    }
    return [f"{held} = {f'[item[{goal.key!r}] for item in {items}]' if goal.key else items}"], check
