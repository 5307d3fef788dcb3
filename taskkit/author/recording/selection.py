"""A person's choices, checked against the recording."""

from __future__ import annotations

from dataclasses import dataclass, replace

from taskkit.author.recording.draft import MAX_VALUES, PAGE, Choices, Effect, Option, Recording, Value
from taskkit.author.recording.stored_values import is_number, number_in
from taskkit.base.errors import TaskkitError, unknown_name


@dataclass(frozen=True)
class Selection:
    recording: Recording
    goals: list[Effect]
    parameters: list[Value]
    """Each with only the options that were chosen."""

    def values_in(self, effect: Effect) -> list[Value]:
        """The parameters that an effect depends on."""
        return [value for value in self.parameters if effect.path in value.effects]

    def fields_of(self, created: Effect) -> list[Effect]:
        return [goal for goal in self.goals if goal.record == created.path]

    def with_options(self, kept: dict[str, list[Option]]) -> Selection:
        narrowed = [value.model_copy(update={"options": kept[value.name]}) for value in self.parameters]
        return replace(self, parameters=narrowed)


def select(recording: Recording, choices: Choices) -> Selection:
    goals = _goals(recording, choices.goals)
    values = {value.name: value for value in recording.values}
    for name in choices.parameters:
        if name not in values:
            raise unknown_name("parameter", name, values)
    chosen = [value for value in values.values() if value.name in choices.parameters]
    return Selection(recording, goals, [_parameter(v, choices.parameters[v.name], goals) for v in chosen])


def _goals(recording: Recording, paths: list[str] | None) -> list[Effect]:
    effects = {effect.path: effect for effect in recording.effects}
    wanted = {path for path in effects if effects[path].suggested} if paths is None else set(paths)
    for path in sorted(wanted):
        if path not in effects:
            raise unknown_name("change", path, effects)
        if obstacle := effects[path].obstacle:
            raise TaskkitError(f"{path} cannot be a goal: {obstacle}", remedy="Choose another change.")
    if not wanted:
        remedy = "Choose a change as the goal." if effects else "Record steps that change something."
        raise TaskkitError("the task has no goal", remedy=remedy)
    if PAGE in wanted and any(effects[path].kind == "answer" for path in wanted):
        message = "a task that asks a question cannot end on a page, since the agent leaves it to answer"
        raise TaskkitError(message, remedy="Leave the page out of the goals.")
    wanted |= {record for path in wanted if (record := effects[path].record)}
    return [effect for effect in recording.effects if effect.path in wanted]


def _parameter(value: Value, labels: list[str] | None, goals: list[Effect]) -> Value:
    judged = [goal for goal in goals if goal.path in value.effects]
    if not judged:
        raise TaskkitError(
            f"no goal depends on {{{value.name}}}, so the judge would accept any",
            remedy=f"Make {value.effects[0]} a goal, or keep this value fixed.",
        )
    offered = {option.label: option for option in value.options}
    wanted = list(dict.fromkeys([value.recorded.label, *(offered if labels is None else labels)]))
    if value.kind == "text":
        as_number = any(is_number(goal.after) for goal in judged)
        options = [_typed(value, label.strip(), as_number) for label in wanted if label.strip()]
    elif strays := [label for label in wanted if label not in offered]:
        raise unknown_name(f"value of {{{value.name}}}", strays[0], offered)
    else:
        options = [offered[label] for label in wanted]
    if not 1 < len(options) <= MAX_VALUES:
        raise TaskkitError(
            f"{{{value.name}}} has {len(options)} value{'s' * (len(options) > 1)}",
            remedy=f"Give it from 2 to {MAX_VALUES}, or keep it fixed.",
        )
    return value.model_copy(update={"options": options})


def _typed(value: Value, label: str, as_number: bool) -> Option:
    stored = number_in(label) if as_number else label
    if stored is None:
        raise TaskkitError(f"{label!r} is no number", remedy=f"The app stores {{{value.name}}} as one.")
    return Option(label=label, given=stored, stored=stored)
