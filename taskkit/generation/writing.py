"""The class of a generated task."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from taskkit.base.levels import difficulty_of
from taskkit.base.templates import placeholders_in
from taskkit.codegen.dialect import Dialect
from taskkit.codegen.expressions import Code, filled, literal
from taskkit.codegen.task_class import TEMPLATES, fixed_attributes, load_skeleton, render_class, scope_of
from taskkit.generation.composing.choosing import Blueprint
from taskkit.generation.goal import Call, Goal, Leg, Variable, call, substituted
from taskkit.generation.learning.trying import PAGE
from taskkit.generation.learning.values import NUMBER

MAX_CAPABILITIES = 4

_SHARED = {"Checks": "checks", "Facts": "facts", "Start": "start"}
_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}


def write_class(blueprint: Blueprint, name: str, agent_actions: int, dialect: Dialect, file: Path) -> str:
    goal = blueprint.goal
    skeleton = load_skeleton(blueprint.family.code_template or TEMPLATES / "task.py.in")
    criteria, answer = _criteria(goal), _declared_answer(goal)
    taxonomy = {
        "objective": "operate" if not goal.questions else "hybrid" if goal.checks else "query",
        "composition": "atomic" if len(goal.marks) == 1 else "sequential",
        "capabilities": goal.capabilities[:MAX_CAPABILITIES],
    }
    fixed = fixed_attributes(skeleton)
    attributes = {
        "templates": blueprint.templates,
        "apps": goal.apps,
        "scope": scope_of(goal.apps),
        "difficulty": difficulty_of(agent_actions),
        **{key: value for key, value in taxonomy.items() if key not in fixed},
        "parameters": {key: entry for variable in goal.variables for key, entry in _parameters(variable)},
        "criteria": criteria,
        "answer": answer,
        "answer_fields": [
            {"type": "number", "label": each.label}
            if each.is_number
            else {"type": "text", "label": each.label, "hint": blueprint.hint}
            for each in goal.questions
        ],
        "expected_changes": [
            path for path in goal.allowed if "[" in path or _relative(path, goal) not in criteria
        ],
        "optimal_paths": [goal.steps, *([goal.direct] if goal.direct else [])] if blueprint.has_paths else [],
    }
    methods = {
        "Start": _post_sample(goal),
        "Facts": "" if answer else _get_answer(goal),
        "Checks": "" if criteria else _check_goals(goal),
    }
    samplers = {sampler.name for variable in goal.variables if (sampler := _sampler(variable))}
    base = "CriteriaTask" if criteria else "BaseTask" if goal.checks else "AnswerTask"
    shared = f"{dialect.suite_prefix}shared"
    return render_class(
        skeleton,
        name=name,
        base=base,
        doc=_doc(goal),
        attributes={key: value for key, value in attributes.items() if value},
        methods=[
            *filter(
                None,
                [
                    *methods.values(),
                    _get_expected_changes(goal),
                    "" if blueprint.has_paths else _solution(goal),
                ],
            )
        ],
        imports=[
            (dialect.sdk, base),
            *((f"{shared}.{_SHARED[used]}", used) for used, method in methods.items() if method),
            *((f"{shared}.draws", sampler) for sampler in samplers),
        ],
        destination=file,
    )


def _doc(goal: Goal) -> str:
    names = {each.name for each in goal.setup}
    injections = {
        "the answer is seeded": bool(goal.questions),
        "the goal starts unmet": bool(
            goal.checks and names & {"set_other", "clear_if", "include", "exclude"}
        ),
        "look-alike records are added": bool(names & {"add_look_alike", "add_copies"}),
    }
    said = ", and ".join(text for text, holds in injections.items() if holds)
    return f"Verdict: {substituted(goal.doc, {}, finally_=True)}." + (f"\nInjection: {said}." if said else "")


def _relative(path: str, goal: Goal) -> str:
    """MobileGym reads a colon in a relative path as an app, and some first keys as a root."""
    own = path.removeprefix(f"apps.{goal.apps[0]}.")
    return (
        path
        if len(goal.apps) > 1 or ":" in own or own.split(".")[0] in ("apps", "os", "route", *goal.apps)
        else own
    )


def _criteria(goal: Goal) -> dict[str, Any]:
    """Empty unless plain equality is all that the judge needs."""
    is_plain = all(
        each.name == PAGE or (each.name == "value" and any(placeholders_in(each.args[1])))
        for each in goal.checks
    )
    if goal.questions or len(goal.apps) > 1 or not is_plain:
        return {}
    return {
        "route" if each.name == PAGE else _relative(each.args[0], goal): each.args[-1] for each in goal.checks
    }


def _declared_answer(goal: Goal) -> str | dict[str, str] | None:
    paths = {
        each.label: f".{own}"
        for each in goal.questions
        if each.fact.name == "value" and (own := _relative(each.fact.args[0], goal)) != each.fact.args[0]
    }
    if not paths or len(paths) < len(goal.questions):
        return None
    return paths if len(paths) > 1 else next(iter(paths.values()))


def _sampler(variable: Variable) -> Call | None:
    """With the names of its parameters in place of their placeholders."""
    if variable.records:
        id_parameter, key = [*variable.fields.items()][-1]
        return call(
            "one_record", variable.records, variable.fields, key, [row[id_parameter] for row in variable.rows]
        )
    if variable.draw and variable.draw.name != NUMBER:
        return call(
            variable.draw.name,
            *substituted(variable.draw.args, {n: n for n in variable.names}, finally_=True),
        )
    return call("one_of", variable.rows) if len(variable.names) > 1 else None


def _parameters(variable: Variable) -> Iterator[tuple[str, dict[str, Any]]]:
    defaults, name = variable.rows[0], variable.names[0]
    sampler = _sampler(variable)
    drawn = {"sampler": Code(f"{sampler.name}({literal(sampler.args)[1:-1]})")} if sampler else {}
    if len(defaults) > 1:
        yield f"_{name}", {**drawn, "fields": {member: member for member in defaults}}
        for member, default in defaults.items():
            # A declared bool would be drawn anew, apart from its group.
            yield (
                member,
                ({} if isinstance(default, bool) else {"type": _TYPES[type(default)]}) | {"default": default},
            )
    elif sampler:
        yield name, {"type": "string", **drawn, "default": defaults[name]}
    elif variable.draw:
        yield (
            name,
            {
                "type": "int",
                "min": variable.draw.args[0],
                "max": variable.draw.args[1],
                "default": defaults[name],
            },
        )
    else:
        values = [row[name] for row in variable.rows]
        is_labelled = variable.labels and variable.labels != [*map(str, values)]
        listed = dict(zip(variable.labels, values, strict=True)) if is_labelled else values
        is_bool = all(isinstance(value, bool) for value in values)
        entry = {"type": "bool" if is_bool else "enum"} | (
            {"values": listed} if is_labelled or not is_bool else {}
        )
        yield name, entry | {"default": defaults[name]}


def _invoked(owner: str, each: Call) -> str:
    arguments = (_invoked(owner, arg) if isinstance(arg, Call) else literal(filled(arg)) for arg in each.args)
    return f"{owner}.{each.name}({', '.join(arguments)})"


def _method(signature: str, *lines: str) -> str:
    return f"{signature}:\n" + "".join(f"    {line}\n" for line in lines)


def _post_sample(goal: Goal) -> str:
    edits = dict.fromkeys(_invoked("start", each) for each in goal.setup)
    lines = ["start = Start(await env.get_state())", *edits, "await env.set_state(start.patch)"]
    return _method("async def _post_sample(self, env)", *lines) if edits else ""


def _get_answer(goal: Goal) -> str:
    facts = {
        f"answer_{at}": Code(_invoked("Facts(input)", each.fact)) for at, each in enumerate(goal.questions, 1)
    }
    answer = facts if len(facts) > 1 else next(iter(facts.values()), None)
    return _method("def get_answer(self, input)", f"return {literal(answer)}") if facts else ""


def _check_goals(goal: Goal) -> str:
    checks = [_invoked("checks", each) for each in goal.whole_checks]
    checks += ["checks.answered(self.get_answer(input))"] * bool(goal.questions)
    lines = ["checks = Checks(input)", f"return [{', '.join(checks)}]"]
    return _method("def check_goals(self, input)", *lines) if goal.checks else ""


def _when(leg: Leg) -> str:
    value = f"self.p.{leg.parameter}"
    if isinstance(leg.values[0], bool):
        return value
    return f"{value} == {leg.values[0]!r}" if len(leg.values) == 1 else f"{value} in {tuple(leg.values)!r}"


def _get_expected_changes(goal: Goal) -> str:
    """Each branch of a condition may change only what its own goal does."""
    if not any(leg.allowed for leg in goal.legs):
        return ""
    first, other = goal.legs
    lines = [
        f"if {_when(first)}:",
        f"    return {filled(first.allowed)!r}",
        f"return {filled(other.allowed)!r}",
    ]
    return _method("def get_expected_changes(self, input)", *lines)


def _solution(goal: Goal) -> str:
    lines = [f"yield from {goal.steps!r}"] if goal.steps else []
    for leg in goal.legs:
        lines += ["else:" if leg.values == [False] else f"if {_when(leg)}:", f"    yield from {leg.steps!r}"]
    return _method("def solution(self, look)", *lines)
