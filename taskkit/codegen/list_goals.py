"""`check_goals` for what `criteria` cannot state: a list holds a value, lacks it, or has a new record."""

from __future__ import annotations

from taskkit.codegen.expressions import Code, filled, literal
from taskkit.codegen.names import snake
from taskkit.codegen.spec import Creation, Membership, TaskSpec

_Check = tuple[list[str], dict[str, object]]
"""The lines that lead up to a check, and the check."""


def read_list(state: str, path: str) -> str:
    return f"BaseApp({state}).get_list({literal(filled(path))})"


def write_check_goals(spec: TaskSpec, *, extends_base: bool) -> str:
    written = [_membership(spec, goal, _suffix(number)) for number, goal in enumerate(spec.contains)]
    written += [_creation(spec, goal, _suffix(number)) for number, goal in enumerate(spec.creates)]
    checks: list[object] = [Code("*super().check_goals(input)")] if extends_base else []
    checks += [check for _, check in written]
    lines = [line for lead, _ in written for line in lead]
    body = "".join(f"    {line}\n" for line in [*lines, f"return {literal(checks)}"])
    return f"def check_goals(self, input):\n{body}"


def _suffix(number: int) -> str:
    return f"_{number + 1}" if number else ""


def _rooted(spec: TaskSpec, path: str, moment: str = "") -> tuple[str, str]:
    """The part of the judge's input that holds a path, and the rest of the path."""
    root, _, rest = spec.absolute(path).partition(".")
    if root != "apps":
        return f"input.os{moment}", rest
    app, _, rest = rest.partition(".")
    return f"input.apps{moment}[{app!r}]", rest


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


def _creation(spec: TaskSpec, goal: Creation, suffix: str) -> _Check:
    (start, path), (end, _) = _rooted(spec, goal.path, "_init"), _rooted(spec, goal.path)
    known, new, wanted = (name + suffix for name in ("known", "new", "wanted"))
    if goal.by_id:
        before, after = (f"BaseApp({state}).get({literal(filled(path))}, {{}})" for state in (start, end))
        fresh = f"[item for key, item in {after}.items() if key not in {known}]"
    else:
        identity = f"item.get({goal.key!r})" if goal.key else "item"
        before = f"[{identity} for item in {read_list(start, path)}]" if goal.key else read_list(start, path)
        fresh = f"[item for item in {read_list(end, path)} if {identity} not in {known}]"
    has_content = f"all(BaseApp(item).get(key) == value for key, value in {wanted}.items())"
    check = {
        "field": filled(goal.path),
        "expected": Code(wanted) if goal.content else "a new record",
        "actual": Code(new),
        "passed": Code(f"any({has_content} for item in {new})" if goal.content else f"bool({new})"),
    }
    content = [f"{wanted} = {literal(filled(goal.content))}"] if goal.content else []
    return [f"{known} = {before}", f"{new} = {fresh}", *content], check
