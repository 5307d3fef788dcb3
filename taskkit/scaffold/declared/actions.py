"""The controls of a declaration's actions. What each changes is guessed from its behavior and its id."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from inflection import pluralize

from taskkit.appmodel.crawl.explore.names import screen_name, unused
from taskkit.base.names import words
from taskkit.nav.declaration import Action
from taskkit.nav.model import Node
from taskkit.scaffold.declared.data import Collection, Data, Scalar, camel
from taskkit.scaffold.declared.fields import identifiers_of
from taskkit.scaffold.declared.lists import Lists, noun_of
from taskkit.scaffold.declared.model import (
    Append,
    Assign,
    Control,
    Deed,
    Draft,
    Effect,
    GoBack,
    Place,
    RecordField,
    Remove,
    Setting,
    constant,
    sample,
    typed,
)

_CREATING = {"new", "create", "add", "compose"}
_EDITING = {"edit", "rename", "save", "update"}
_DELETING = {"delete", "remove"}
_VERBS = ("toggle", "input", "submit", "select", "item")


class Deeds:
    """The actions of one state. `record` is the list of the item that its page is about."""

    def __init__(
        self,
        node: Node,
        data: Data,
        lists: Lists,
        record: Collection | None,
        *,
        is_overlay: bool,
        is_home: bool,
        taken_drafts: set[str],
    ) -> None:
        self._node = node
        self._data = data
        self._lists = lists
        self._record = record
        self._is_overlay = is_overlay
        self._is_home = is_home
        self._taken_drafts = taken_drafts
        self._fields: set[tuple[Collection, str]] = set()
        self._places: dict[str, Place] = {}
        self._saved: dict[Draft, tuple[str, Scalar]] = {}
        """For each draft, the name and the first value of what it is saved as."""
        self._options = Counter(_group(action) for action in node.actions if action.behavior == "select")
        own = [action for action in node.actions if not self._rows(action)]
        leads = {_lead(action) for action in own if action.behavior == "input"}
        self._submit = next(
            (
                action
                for action in own
                if action.behavior == "submit" and _lead(action) in leads and not _says(action, _DELETING)
            ),
            None,
        )
        self._is_edit = bool(
            record and self._submit and self._is_about(_EDITING) and not self._is_about(_CREATING)
        )

    def controls(self, entries_heading: str) -> list[Control]:
        controls = [self._control(action) for action in self._node.actions if action is not self._submit]
        return [*controls, *(self._form(self._submit, entries_heading) if self._submit else ())]

    def _control(self, action: Action) -> Control:
        rows = self._rows(action)
        if action.behavior == "toggle":
            place = self._place(action, _name(action), False)
            deed = self._deed(action, [Assign(place, f"!{place}")], to=f"!{place}")
            return Control("switch", action.label, deed=deed, value=str(place), each=rows)
        if action.behavior == "input":
            place = self._place(action, _name(action), "")
            deed = self._deed(action, [Assign(place, "text")], value=str(place))
            return Control("field", action.label, deed=deed, value=str(place), each=rows)
        if action.behavior == "select":
            return self._option(action, rows)
        if _says(action, _DELETING) and (holder := rows or self._record):
            leaving = [] if rows else [GoBack(1 + self._is_overlay)]
            deed = self._deed(action, [Remove(holder, "item" if rows else "record"), *leaving])
            return Control("row" if rows else "button", action.label, deed=deed, each=rows)
        effects: list[Effect] = [*self._opposite(action)]
        count = None
        if not effects:
            count = self._place(action, [*_name(action)[:-1], _name(action)[-1] + "Count"], 0)
            effects.append(Assign(count, f"{count} + 1"))
        if self._is_overlay and action.behavior in ("submit", "close"):
            effects.append(GoBack())
        is_button = action.behavior == "submit" and not rows
        value = f'{count} || ""' if count and not is_button else None
        deed = self._deed(action, effects)
        return Control("button" if is_button else "row", action.label, deed=deed, value=value, each=rows)

    def _option(self, action: Action, rows: Collection | None) -> Control:
        group, option = _group(action), action.id.rpartition(".")[2]
        name = [part for part in group.split(".") if part not in _VERBS] or ["choice"]
        if rows and self._options[group] == 1:  # the items are the options
            place: Place = Setting(self._data.put_near(("settings", camel(*name, "id")), ""))
            chosen = "item.id"
        else:
            if group not in self._places:
                self._places[group] = self._place(action, name, option if self._options[group] > 1 else "")
            place, chosen = self._places[group], constant(option)
        deed = self._deed(action, [Assign(place, chosen)], other=constant(option))
        return Control(
            "option", action.label, deed=deed, value=f"{place} === {chosen}", group=group, each=rows
        )

    def _form(self, submit: Action, entries_heading: str) -> list[Control]:
        """Its drafts change the page's item, or become an item of a sample list or of a list of its own."""
        drafts = list(self._saved)
        first = next((draft for draft in drafts if self._saved[draft][1] == ""), drafts[0])
        effects: list[Effect] = []
        shown: list[Control] = []
        nouns = [*words(submit.id), *reversed(words(self._node.route_path.split("/:")[-1]))]
        target = self._lists.known(nouns) if self._is_about(_CREATING) else None
        if self._is_edit and self._record:
            for draft, (key, _) in self._saved.items():
                effects.append(Assign(RecordField(self._record, "record", key), str(draft)))
        else:
            own = target or self._data.entries(pluralize(camel(*_name(submit), "entry")))
            values = {}
            for draft, (name, initial) in self._saved.items():
                key = "name" if target and draft == first else own.add_field(name, initial)
                values[key] = str(draft)
                if not target and draft == first:
                    shown.append(Control("value", entries_heading, each=own, item_title=f"item.{key}"))
            if self._record and not target:
                values[own.add_field("itemId", "")] = "record.id"
            effects.append(Append(own, tuple(values.items())))
        effects += [Assign(draft, "null") for draft in drafts]
        if self._is_overlay or not (shown or self._is_home):
            effects.append(GoBack())
        return [Control("button", submit.label, deed=self._deed(submit, effects, value=str(first))), *shown]

    def _place(self, action: Action, name: list[str], initial: Scalar) -> Place:
        key = camel(name[-1])
        if rows := self._rows(action):
            return self._field(rows, "item", key, initial)
        if self._submit and _lead(action) == _lead(self._submit) and type(initial) is not int:
            return self._draft(key, initial)
        if self._record:
            return self._field(self._record, "record", key, initial)
        given = tuple(name)
        for path in (given, ("settings", *given)):
            if initial is False and isinstance(self._data.at(path), bool):  # a condition reads it
                return Setting(path)
        groups = [part for part in name[:-1] if part != "settings"]
        path = ("settings", camel(*groups, fallback="general"), key) if groups else ("settings", key)
        return Setting(self._data.put_near(path, initial))

    def _field(self, collection: Collection, variable: str, key: str, initial: Scalar) -> RecordField:
        """A list's row and its item's page share a field of one name. Two controls of a screen do not."""
        fits = type(collection.fields.get(key)) is type(initial) and not (key == "name" and initial)
        if not fits or (collection, key) in self._fields:
            key = collection.add_field(key, initial)
        self._fields.add((collection, key))
        return RecordField(collection, variable, key)

    def _draft(self, key: str, initial: Scalar) -> Draft:
        draft = Draft(unused(key, {*self._taken_drafts, "constructor", "toString"}), constant(initial))
        self._taken_drafts.add(draft.key)
        if self._is_edit and self._record:
            is_first_text = initial == "" and not any(held == "" for _, held in self._saved.values())
            field = self._field(self._record, "record", "name" if is_first_text else key, initial)
            draft, key = replace(draft, fallback=str(field)), field.key
        self._saved[draft] = (key, initial)
        return draft

    def _opposite(self, action: Action) -> list[Assign]:
        """Of two actions that are shown for the two values of a flag, each gives the flag the other's."""
        match action.condition:
            case {"op": "eq", "ref": str(ref), "equals": bool(value)}:
                path = tuple(ref.split("."))
                twins = (other.condition or {} for other in self._node.actions)
                has_twin = any(twin.get("ref") == ref and twin.get("equals") is (not value) for twin in twins)
                if has_twin and isinstance(self._data.at(path), bool):
                    return [Assign(Setting(path), constant(not value))]
        return []

    def _rows(self, action: Action) -> Collection | None:
        """The list that has this action on each item, unless the item is the page's own."""
        if action.scope != "item":
            return None
        key = identifiers_of(action.params_schema)[0]
        if self._record and key in list(self._node.params)[-1:]:
            return None
        noun = noun_of(key)
        found = self._lists.known([noun] if noun else words(action.id)[::-1])
        if found and found is self._record:
            return None
        return found or self._lists.named(noun or camel(screen_name(self._node.route_path), "item"))

    def _deed(self, action: Action, effects: list[Effect], **known: str) -> Deed:
        """`known` has code for the params `to` and `value`, and for any `other` that is text."""
        rows = self._rows(action)
        identifier = identifiers_of(action.params_schema)[:1] if action.scope == "item" else []
        params = {}
        for key, kind in action.params_schema.items():
            if key in identifier or (self._record and key in list(self._node.params)[-1:]):
                params[key] = typed("item.id" if rows and key in identifier else "record.id", kind)
            elif key in known and key != "other":
                params[key] = typed(known[key], kind)
            else:
                params[key] = known["other"] if "other" in known and kind == "string" else sample(kind)
        return Deed(action.id, tuple(params.items()), tuple(effects))

    def _is_about(self, verbs: set[str]) -> bool:
        return bool(verbs & {*words(self._submit.id if self._submit else ""), *words(self._node.id)})


def _says(action: Action, verbs: set[str]) -> bool:
    return bool(verbs.intersection(words(" ".join(action.id.split(".")[-2:]))))


def _lead(action: Action) -> str:
    return action.id.partition(".")[0]


def _group(action: Action) -> str:
    return action.id.rpartition(".")[0] or action.id


def _name(action: Action) -> list[str]:
    """The words of the id that say what it is about."""
    return [part for part in action.id.split(".") if part not in _VERBS] or ["value"]
