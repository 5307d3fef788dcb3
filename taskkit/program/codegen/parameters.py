"""The `parameters` of a class. What a declaration cannot say becomes a sampler in the suite's app.py."""

from __future__ import annotations

from typing import Any

from taskkit.program.codegen.app_module import AppModule
from taskkit.program.codegen.spec import Parameter, TaskSpec
from taskkit.source.python_literals import Code, literal, literal_text, subscripted

_NEEDS_CODE = {"only", "without", "having", "follows", "table"}


def write_parameters(spec: TaskSpec, helpers: AppModule) -> dict[str, dict[str, Any]]:
    written = {}
    for name, parameter in spec.parameters.items():
        entry = parameter.model_dump(exclude_none=True, exclude=_NEEDS_CODE)
        if parameter.needs_sampler:
            del entry["source"]
            entry["fields"] = {member: member for member in entry["fields"]}
            entry = {
                "sampler": Code(_add_sampler(_app_of(spec, parameter), name, parameter, helpers)),
                **entry,
            }
        written[name] = entry
    return written


def _app_of(spec: TaskSpec, parameter: Parameter) -> str:
    return next((app for app in spec.apps if str(parameter.source).startswith(f"apps.{app}.")), spec.apps[0])


def _add_sampler(app: str, group: str, parameter: Parameter, helpers: AppModule) -> str:
    assert parameter.source and parameter.fields
    noun = group.strip("_")
    tests = [_field(key) for key in parameter.having]
    tests += [f"{_field(key)} in {tuple(values)!r}" for key, values in parameter.only.items()]
    tests += [
        f"{_field(key)} != {values[0]!r}" if len(values) == 1 else f"{_field(key)} not in {tuple(values)!r}"
        for key, values in parameter.without.items()
    ]
    records = subscripted("env_state", parameter.source)
    if tests:
        records = f"[item for item in {records} if {' and '.join(tests)}]"
    members = {member: Code(subscripted("chosen", key)) for member, key in parameter.fields.items()}
    purpose = literal_text(parameter.description or f"One {noun.replace('_', ' ')} that suits the task.")
    suffix = "".join(f"_with_{key.replace('.', '_')}" for key in parameter.having if key.isidentifier())
    return helpers.static_method(
        app,
        f"sample_{noun}{suffix}",
        lambda name: (
            f'def {name}(env_state, rng):\n    """{purpose}"""\n'
            f"    pool = {records}\n    chosen = rng.choice(pool)\n    return {literal(members)}\n"
        ),
    )


def _field(key: str) -> str:
    """Read a key that some records may lack."""
    parents, _, last = key.rpartition(".")
    return f"{subscripted('item', parents) if parents else 'item'}.get({last!r})"
