"""A scaffold for a task whose judge a person will write. Until then the judge raises."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from taskkit.base.names import snake
from taskkit.program.codegen.app_module import AppModule
from taskkit.program.codegen.skeleton import TEMPLATES, load_skeleton, render_class, scope_of
from taskkit.workspace.dialect import Accessor, Dialect


def write_blank(
    name: str, apps: Sequence[str], dialect: Dialect, helpers: AppModule, destination: Path, *, asks: bool
) -> str:
    """With `asks`, an AnswerSheet task; otherwise one with `check_goals`."""
    accessors = {
        app: dialect.accessors.get(app) or Accessor(dialect.app_module, helpers.accessor(app)) for app in apps
    }
    base = "AnswerTask" if asks else "BaseTask"
    several = len(apps) > 1
    return render_class(
        load_skeleton(TEMPLATES / ("blank_answer.py.in" if asks else "blank_goals.py.in")),
        name=name,
        base=base,
        doc="Verdict: TODO, say what counts as done.",
        attributes={
            "apps": list(apps),
            "scope": scope_of(apps),
            "composition": "transfer" if several else "atomic",
        },
        methods=[_judge(name, accessors, asks=asks)],
        imports=[(dialect.sdk, base), *((accessor.module, accessor.name) for accessor in accessors.values())],
        destination=destination,
    )


def _judge(name: str, accessors: dict[str, Accessor], *, asks: bool) -> str:
    method = "get_answer" if asks else "check_goals"
    lines = [f"def {method}(self, input):"]
    for number, (app, accessor) in enumerate(accessors.items(), start=1):
        states = (
            f"input.apps_init[{app!r}]" if asks else f"input.apps[{app!r}], init=input.apps_init[{app!r}]"
        )
        lines.append(f"    {snake(app, f'app_{number}')} = {accessor.name}({states})  # noqa: F841")
    if asks:
        lines.append("    # Return the true answer, or a dict with one value for each field.")
    else:
        lines.append("    # Return one check for each goal:")
        lines.append('    # [{"field": ..., "expected": ..., "actual": ..., "passed": ...}]')
    lines.append(f"    raise NotImplementedError({f'write {name}.{method}'!r})")
    return "\n".join(lines) + "\n"
