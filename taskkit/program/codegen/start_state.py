"""The `_post_sample` hook, which starts a task with its goals unmet."""

from __future__ import annotations

from typing import Any

from taskkit.base.names import snake
from taskkit.base.templates import sole_placeholder
from taskkit.program.codegen.app_module import AppModule
from taskkit.program.codegen.lowering import typed_criteria
from taskkit.program.codegen.spec import Membership, TaskSpec
from taskkit.source.python_literals import Code, add_to_patch, filled, literal
from taskkit.state.paths import Filter, Key, parse


def write_post_sample(spec: TaskSpec, helpers: AppModule) -> tuple[str | None, list[str]]:
    """The method, if the task needs one, and the constants of app.py that it uses."""
    lines, constants = [], []
    for name, parameter in spec.parameters.items():
        if parameter.follows:
            table = {value: own for own, value in parameter.table.items()}
            constants.append(
                helpers.constant(snake(f"{spec.apps[0]}_{parameter.follows}_{name}s", "table").upper(), table)
            )
            lines.append(f"self.p.{name} = {constants[-1]}[self.p.{parameter.follows}]")
    patch: dict[Any, Any] = {}
    if spec.invert:
        lines += _invert_criteria(spec, patch)
        lines += _invert_memberships(spec, patch)
    for path, value in spec.start.items():
        add_to_patch(patch, spec.absolute(path), filled(value))
    if patch:
        lines += [f"patch = {literal(patch)}", "await env.set_state(patch)"]
    body = "".join(f"    {line}\n" for line in lines)
    return (f"async def _post_sample(self, env):\n{body}" if lines else None), constants


def _invert_criteria(spec: TaskSpec, patch: dict[Any, Any]) -> list[str]:
    opposites = {path: _opposite(spec, goal) for path, goal in spec.criteria.items() if path != "route"}
    opposites = {path: value for path, value in opposites.items() if value is not None}
    # MobileGym's own inversion skips filters and misplaces absolute paths.
    is_plain = not any("[" in path or path.startswith(("apps.", "os.")) for path in opposites)
    if opposites and is_plain and not typed_criteria(spec):
        return ["await self._invert_criteria(env)"]
    for path, value in opposites.items():
        if all(
            isinstance(part, Key) or (isinstance(part, Filter) and "." not in part.field)
            for part in parse(path)
        ):
            add_to_patch(patch, spec.absolute(path), value)
    return []


def _opposite(spec: TaskSpec, goal: object) -> object:
    if isinstance(goal, bool):
        return not goal
    name = sole_placeholder(goal)
    parameter = spec.parameters.get(name or "")
    if parameter is None:
        return None
    if parameter.type == "bool":
        return Code(f"not self.p.{name}")
    if len(values := parameter.stored_values) < 2:
        return None
    return Code(f"{values[1]!r} if self.p.{name} == {values[0]!r} else {values[0]!r}")


def _invert_memberships(spec: TaskSpec, patch: dict[Any, Any]) -> list[str]:
    lines: list[str] = []
    for number, goal in enumerate(spec.contains, start=1):
        path = spec.absolute(goal.path)
        if goal.key is None:
            others = "others" if len(spec.contains) == 1 else f"others_{number}"
            lines += [] if lines else ["state = await env.get_state()"]
            lines.append(f"{others} = {_others(path, goal)}")
            add_to_patch(
                patch, path, Code(others) if goal.present else [Code(f"*{others}"), filled(goal.value)]
            )
        elif goal.present:
            add_to_patch(patch, f"{path}[{goal.key}={goal.value}]", None)
    return lines


def _others(path: str, goal: Membership) -> str:
    items = f"items_of(read(state, {literal(filled(path))}))"
    return f"[item for item in {items} if item != {literal(filled(goal.value))}]"
