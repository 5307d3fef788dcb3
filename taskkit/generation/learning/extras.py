"""A new record with one more thing asked of it: a switch or an option of its form, and a time of day."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from taskkit.appmodel.calls import Call as OperationCall
from taskkit.appmodel.calls import fill, names_in
from taskkit.appmodel.facts import moment_of
from taskkit.appmodel.format import Argument
from taskkit.base.templates import constant, escape, placeholder
from taskkit.codegen.names import pascal
from taskkit.generation.goal import Goal, StepData, Variable, call
from taskkit.generation.learning.drafting import Deed
from taskkit.generation.learning.pages import is_data, is_name

MAX_EXTRAS = 3

# On a wheel of five-minute steps too, and unlike the round times that forms offer.
_TIMES = ((7, 15), (6, 40), (10, 25), (13, 50))


def with_extras(deed: Deed, plain: Goal) -> list[tuple[Goal, dict[str, Any]]]:
    """Each goal with the further argument that it gives the operation. Switches come first."""
    choices = [each for each in deed.operation.arguments if each.extra and not each.is_typed]
    choices.sort(key=lambda each: each.type != "switch")
    found = [(goal, {each.name: each.example}) for each in choices for goal in _asking_for(deed, plain, each)]
    return found[:MAX_EXTRAS]


def with_time(deed: Deed, goal: Goal, given: Mapping[str, Any], record: Mapping[str, Any]) -> Goal:
    """If the form has one time, and a `record` of the operation keeps it apart from the day."""
    times = [each for each in deed.operation.arguments if each.type == "time"]
    rows = [{"time": f"{hour:02}:{minute:02}", "hour": hour, "minute": minute} for hour, minute in _TIMES]
    if len(times) != 1 or rows[0].keys() & set(goal.parameters):
        return goal
    name = times[0].name
    templates = {name: "{time}", f"{name}.hour": "{hour}", f"{name}.minute": "{minute}"}
    held = {
        key: templates[value[1:-1]]
        for key, value in deed.effect.fields.items()
        if value in map(placeholder, templates) and not moment_of(record.get(key))
    }
    if not held:
        return goal
    path, content, *rest = goal.checks[0].args
    return goal.but(
        variables=[*goal.variables, Variable(rows=rows)],
        steps=_steps(deed, goal, {**given, name: rows[0]["time"]}, templates),
        checks=[call("created", path, content | held, *rest)],
        clauses=[deed.bench.lexicon.say("with_time", deed=each, time="{time}")[0] for each in goal.clauses],
    )


def _steps(deed: Deed, goal: Goal, given: Mapping[str, Any], templates: Mapping[str, str]) -> list[StepData]:
    names = (variable.names[0] for variable in goal.variables[-len(deed.given("text", "number")) :])
    typed = {
        each.name: placeholder(name) for each, name in zip(deed.given("text", "number"), names, strict=True)
    }
    return deed.steps({**typed, **templates}, _call(deed, given))


def _call(deed: Deed, given: Mapping[str, Any]) -> OperationCall:
    return OperationCall.of(deed.operation, {**deed.call.given, **given}, deed.call.pristine)


def _asking_for(deed: Deed, plain: Goal, argument: Argument) -> Iterator[Goal]:
    bench, given = deed.bench, {argument.name: argument.example}
    lexicon, chosen = bench.lexicon, _call(deed, given)
    fields = {
        k: fill(v, chosen.values) for k, v in deed.effect.fields.items() if names_in(v) == {argument.name}
    }
    subject = argument.label or str(argument.example)
    if len(fields) != 1 or not is_name(bench, subject) or is_data(bench, subject):
        return
    ((key, value),) = fields.items()
    if argument.type == "option" and argument.label:
        variant, said = "with_choice", escape(argument.example)
    else:
        variant = "with_option" if argument.stored_when_on is None else "with_switch"
        said = lexicon.vocabulary.on if argument.example else lexicon.vocabulary.off
    if value is None or variant not in lexicon.words.clauses:
        return
    path, content, defaults, free, *besides = plain.checks[0].args
    others = {other: held for other, held in defaults.items() if other != key}
    tags = (
        step.id for step, own in zip(chosen.steps(), chosen.taken(), strict=True) if own.when == argument.name
    )
    actions = [*plain.actions, *(tag for tag in tags if not tag.startswith("system."))]
    slots = {"subject": escape(subject), "value": said}
    yield plain.but(
        stem=f"{plain.stem}With{'out' * (value is False)}{pascal(key)}",
        marks=[plain.marks[0].model_copy(update={"actions": actions})],
        steps=_steps(deed, plain, given, {}),
        checks=[call("created", path, content | constant(fields), others, free, *besides)],
        clauses=[lexicon.say(variant, deed=clause, **slots)[0] for clause in plain.clauses],
    )
