"""From a recording and a selection to a task spec."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from taskkit.appmodel.options import SELECT
from taskkit.author.recording.draft import PAGE, DraftStep, Effect, Option, Value
from taskkit.author.recording.items import holds_id, text_of
from taskkit.author.recording.selection import Selection
from taskkit.author.recording.stored_values import as_given, with_placeholders
from taskkit.base.errors import TaskkitError
from taskkit.base.levels import difficulty_of
from taskkit.base.names import snake
from taskkit.base.templates import constant, escape, placeholder, placeholders_in
from taskkit.program.codegen.spec import TaskSpec
from taskkit.state.paths import Filter, Key, Segment, parse, render


def specify(selection: Selection, name: str, templates: Sequence[str]) -> TaskSpec:
    """It allows no side effect yet: fitting finds those."""
    recording = selection.recording
    spec: dict[str, Any] = {
        "name": name,
        "apps": recording.apps,
        "templates": list(templates),
        "parameters": dict(entry for value in selection.parameters for entry in _declared(value)),
        "difficulty": difficulty_of(recording.agent_actions),
        "criteria": {},
        "contains": [],
        "creates": [],
        "optimal_paths": [[_step(selection, at, step) for at, step in enumerate(recording.steps)]],
    }
    for goal in selection.goals:
        _add_goal(spec, selection, goal)
    spec |= _questions(selection)
    try:
        checked = TaskSpec.model_validate(spec)
    except ValidationError as error:
        raise TaskkitError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    for template in templates:
        said = set(placeholders_in(template))
        if unsaid := [value.name for value in selection.parameters if value.name not in said]:
            raise TaskkitError(
                f"the instruction {template!r} does not say {{{unsaid[0]}}}, so no agent could know it",
                remedy=f"Write {{{unsaid[0]}}} into it, or keep that value fixed.",
            )
    return checked


def params_for(value: Value, option: Option) -> dict[str, Any]:
    """The task's parameters for one option."""
    if value.kind == "item":
        return {value.name: option.label, value.id_parameter: option.given}
    return {value.name: option.stored}


def _declared(value: Value) -> Iterator[tuple[str, dict[str, Any]]]:
    first = value.recorded
    if value.kind == "item" and value.source:
        fields = {value.name: value.source.name_field, value.id_parameter: value.source.key}
        only = {value.source.key: [option.given for option in value.options]}
        yield f"_{value.name}", {"source": value.source.path, "fields": fields, "only": only}
        yield value.name, {"type": "string", "default": first.label}
        id_type = "int" if isinstance(first.given, int) else "string"
        yield value.id_parameter, {"type": id_type, "default": first.given}
        return
    labelled = {each.label: each.given if value.kind == "item" else each.stored for each in value.options}
    is_plain = all(label == str(stored) for label, stored in labelled.items())
    values = list(labelled.values()) if is_plain else labelled
    kind = "bool" if value.kind == "switch" else "enum"
    yield value.name, {"type": kind, "values": values, "default": labelled[first.label]}
    if value.kind == "option" and _option_parameter(value) != value.name:
        table = {option.given: option.stored for option in value.options}
        entry = {"type": "string", "default": first.given, "follows": value.name, "table": table}
        yield _option_parameter(value), entry


def _option_parameter(value: Value) -> str:
    """The one that ends an option's id."""
    return value.name if all(each.given == each.stored for each in value.options) else f"{value.name}_option"


def _step(selection: Selection, position: int, step: DraftStep) -> str | dict[str, Any]:
    step_id, params = escape(step.id), constant(step.params)
    for value in selection.parameters:
        if value.kind == "option" and value.step == position:
            step_id = escape(step.id.rpartition(SELECT)[0]) + SELECT + placeholder(_option_parameter(value))
            params.pop("value", None)
        elif value.kind == "text" and value.step == position:
            params["value"] = placeholder(value.name)
        elif value.kind == "item":
            params |= _about_item(value, step)
    return {"id": step_id, "params": params} if params else step_id


def _about_item(item: Value, step: DraftStep) -> dict[str, str]:
    """A control carries the item's id; a search, or a tap on an untagged row, its name."""
    found = {}
    for key, given in step.params.items():
        if key in ("value", "text", "row") and given == item.recorded.label and item.source:
            found[key] = placeholder(item.name)
        elif key != "value" and not step.id.startswith("system.") and str(given) == str(item.recorded.given):
            found[key] = placeholder(item.id_parameter)
    return found


def _add_goal(spec: dict[str, Any], selection: Selection, goal: Effect) -> None:
    place = parse(goal.path)
    if goal.kind == "page":
        ids = {str(item.recorded.given): placeholder(item.id_parameter) for item in selection.values_in(goal)}
        path, mark, query = goal.after.partition("?")
        parts = (ids.get(part) or escape(part) for part in path.split("/"))
        spec["criteria"][PAGE] = "/".join(parts) + mark + escape(query)
    elif goal.kind in ("value", "removed"):
        spec["criteria"][_path(selection, goal, place)] = _expected(selection, goal)
    elif goal.kind in ("joined", "left"):
        member = goal.model_copy(update={"after": goal.before, "kind": "joined"})
        value = _expected(selection, goal if goal.kind == "joined" else member)
        path = _path(selection, goal, place[:-1])
        spec["contains"].append({"path": path, "value": value, "present": goal.kind == "joined"})
    elif goal.kind == "created":
        content = {
            escape(render(parse(field.path)[len(place) :])): _expected(selection, field)
            for field in selection.fields_of(goal)
        }
        spec["creates"].append({"path": _path(selection, goal, place[:-1]), "content": content})


def _questions(selection: Selection) -> dict[str, Any]:
    asked = [goal for goal in selection.goals if goal.kind == "answer"]
    paths = [_path(selection, goal, parse(goal.path)) for goal in asked]
    paths = [path if path.partition(":")[0] in selection.recording.apps else f".{path}" for path in paths]
    fields = [
        {"type": "text" if isinstance(goal.after, str) else "number", "label": escape(goal.label)}
        for goal in asked
    ]
    named = {f"{snake(goal.label, 'value')}_{at + 1}": paths[at] for at, goal in enumerate(asked)}
    return {"answer": named if paths[1:] else paths[0], "answer_fields": fields} if asked else {}


def _expected(selection: Selection, goal: Effect) -> Any:
    texts = []
    for value in selection.values_in(goal):
        first = value.recorded
        if value.kind in ("switch", "option") or (value.kind == "text" and as_given(first.label, goal.after)):
            return placeholder(value.name)
        if value.kind == "text":
            texts.append((first.label, value.name))
        elif holds_id(goal, str(first.given)):
            return placeholder(value.id_parameter)
        elif value.source and goal.after == first.label:
            return placeholder(value.name)
    return with_placeholders(goal.after, texts) if isinstance(goal.after, str) else constant(goal.after)


def _path(selection: Selection, goal: Effect, place: Sequence[Segment]) -> str:
    """As a task of these apps writes it, with a placeholder for each item that varies."""
    items = [value for value in selection.values_in(goal) if value.kind == "item"]
    ids = {str(item.recorded.given): placeholder(item.id_parameter) for item in items}
    parts = list(place[:2])
    for part in place[2:]:
        text = ids.get(text_of(part) or "") or escape(text_of(part) or "")
        parts.append(
            Key(text)
            if isinstance(part, Key)
            else replace(part, value=text)
            if isinstance(part, Filter)
            else part
        )
    apps, inner = selection.recording.apps, render(parts[2:])
    if parts[0] != Key("apps") or text_of(parts[1]) not in apps:
        return render(parts)
    # MobileGym reads a colon in a relative path as an app, and some first keys as a root.
    is_misread = ":" in inner or text_of(parts[2]) in ("apps", "os", PAGE, *apps)
    return f"{text_of(parts[1])}:{inner}" if len(apps) > 1 or is_misread else inner
