"""The app model's file. Strings in steps, paths and effects are templates over an operation's arguments."""

from __future__ import annotations

import json
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
)

from taskkit.base.errors import unknown_name
from taskkit.base.templates import constant, template_fields
from taskkit.workspace.apps import Language
from taskkit.workspace.fingerprint import digest_of

MAX_OPERATIONS = 5000
MAX_STEPS = 100

FieldType = Literal["text", "number", "money", "date", "time", "switch", "option", "reference", "list"]
ArgumentType = Literal["record", "text", "number", "date", "time", "duration", "switch", "option"]
EffectKind = Literal["set", "create", "ensure", "delete", "add", "remove"]
Name = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$", description="Use letters, digits and _.")]

_ALWAYS_WRITTEN = {"version", "collections", "operations", "arguments", "verified", "words"}


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_serializer(mode="wrap")
    def _without_defaults(self, write: SerializerFunctionWrapHandler) -> Any:
        fields = type(self).model_fields
        return {
            key: value
            for key, value in write(self).items()
            if key in _ALWAYS_WRITTEN or getattr(self, key) != fields[key].default
        }

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def _digest(self, exclude: set[str]) -> str:
        parts = {key: value for key, value in self.model_dump(mode="json").items() if key not in exclude}
        return digest_of(json.dumps(parts, sort_keys=True))[:12]


class TypedField(_Part):
    name: str = Field(description="A field of a record, dotted if it is nested; or a path from the root.")
    type: FieldType
    options: list[Any] = Field(default=[], description="Of an option: the values that were seen.")
    to: str | None = Field(default=None, description="Of a reference: the collection that it points into.")


class Collection(_Part):
    name: Name
    path: str = Field(description="From the root, with * for the record around it. `data` is a data file.")
    key: str | None = Field(default=None, description="The field that tells its records apart.")
    title: str | None = Field(default=None, description="The field by which a person calls a record.")
    count: int = 0
    fields: list[TypedField] = []


class Option(_Part):
    label: str = Field(description="The words on the screen.")
    stored: Any = Field(default=None, description="What the state then holds.")
    key: str | int | float | None = Field(default=None, description="What a step takes, if not the label.")

    @property
    def taken(self) -> str | int | float:
        return self.label if self.key is None else self.key


class Argument(_Part):
    name: Name
    type: ArgumentType
    label: str = Field(default="", description="The words on or beside its control.")
    optional: bool = False
    extra: bool = Field(
        default=False, description="Optional, and not given when the operation was first seen."
    )
    collection: str | None = Field(default=None, description="Of a record: the name of its collection.")
    inside: str | None = Field(default=None, description="Of a record: the argument that it lies in.")
    options: list[Option] = []
    stored_when_on: bool | None = Field(
        default=None, description="Of a switch. Null if the screen does not show it: then true stores true."
    )
    initially: Any = Field(
        default=None, description="Of a form's switch or option: what is stored if it is left alone."
    )
    example: Any = Field(default=None, description="A value with which it is replayed.")

    @property
    def is_typed(self) -> bool:
        """Or picked, as a day is."""
        return self.type not in ("record", "switch", "option")


class OperationStep(_Part):
    id: str
    params: dict[str, Any] = {}
    when: str | None = Field(default=None, description="Taken only if this optional argument calls for it.")


def _as_objects(steps: object) -> object:
    return (
        [{"id": step} if isinstance(step, str) else step for step in steps]
        if isinstance(steps, list)
        else steps
    )


Steps = Annotated[
    list[OperationStep], BeforeValidator(_as_objects, json_schema_input_type=list[str | OperationStep])
]


class Effect(_Part):
    kind: EffectKind = Field(description="`ensure` creates its record unless there is one like it.")
    path: str
    value: Any = Field(
        default=None, description="Of set, add and remove. True stands for any but an empty one."
    )
    before: Any = Field(default=None, description="Of set: a value from which it was seen to change.")
    fields: dict[str, Any] = Field(default={}, description="Of a new record: what it holds, by dotted key.")

    @property
    def fixed_fields(self) -> dict[str, Any]:
        """Those that no argument fills."""
        return {
            key: value
            for key, value in self.fields.items()
            if not (isinstance(value, str) and template_fields(value))
        }


class Operation(_Part):
    name: Name
    label: str = Field(default="", description="The words on the control that decides it.")
    arguments: list[Argument] = []
    start: dict[str, Any] = Field(default={}, description="State that it needs, by path from the root.")
    steps: Steps = Field(min_length=1, max_length=MAX_STEPS, description="From the app's first page.")
    search_steps: Steps = Field(
        default=[], description="The same through a search, for a record that is not listed."
    )
    deciding_step: int | None = Field(default=None, ge=0, description="Its position among the steps, from 0.")
    effects: list[Effect] = Field(
        default=[], description="Left out, they are learnt. The first is the main one."
    )
    also_changes: list[str] = Field(default=[], description="An allow-list for all else that it changed.")
    actions: list[str] = Field(
        default=[], description="The ids that the declaration or the crawl has for it."
    )
    verified: bool = False
    tried: list[dict[str, Any]] = Field(default=[], description="The arguments with which it replayed.")
    problems: list[str] = Field(default=[], description="Each replay that failed, with its cause.")
    by_hand: bool = Field(default=False, description="A person wrote or changed it, so learning keeps it.")
    broken: bool = Field(default=False, description="It worked on an earlier version of the app.")
    relearnt: bool = Field(default=False, description="Its steps changed when the app last did.")
    digest: str | None = Field(
        default=None, description="Tells whether it was changed since its last replay."
    )

    @property
    def is_edited(self) -> bool:
        return self.digest != self.sealed().digest

    def sealed(self) -> Operation:
        return self.but(digest=self._digest(exclude={"digest", "by_hand", "broken", "relearnt"}))

    def argument(self, name: str) -> Argument:
        return next(each for each in self.arguments if each.name == name)

    @property
    def signature(self) -> str:
        """Such as `create_alarm(time?: time, repeat?: Once|Daily)`."""
        types = (a.collection or "|".join(each.label for each in a.options) or a.type for a in self.arguments)
        said = (f"{a.name}{'?' * a.optional}: {kind}" for a, kind in zip(self.arguments, types, strict=True))
        return f"{self.name}({', '.join(said)})"

    @property
    def example(self) -> dict[str, Any]:
        return {each.name: each.example for each in self.arguments if not each.extra}


class Shown(_Part):
    path: str = Field(description="From the root. With *, the page lists the records.")
    label: str | None = None
    spelt: str | None = Field(default=None, description="The text around it, with {} for the value.")


class View(_Part):
    name: Name
    screen: str
    arguments: list[Argument] = []
    start: dict[str, Any] = {}
    steps: Steps = []
    shows: list[Shown] = []


class FirstPage(_Part):
    route: str = "/"
    tab: str | None = Field(default=None, description="The words on the tab that leads back to it.")

    def step(self) -> dict[str, Any]:
        """From anywhere in the app."""
        params = {"page": self.route} | ({"tab": self.tab} if self.tab else {})
        return {"id": "system.back", "params": constant(params)}


class Traces(_Part):
    looking: list[str] = Field(default=[], description="What changed from only walking through the app.")
    chosen_by_app: list[str] = Field(default=[], description="What differed when the same steps came later.")


class FieldWords(_Part):
    say: str
    kind: str = Field(description="What it is for: `number`, or one of the `texts` in generators/.")


class Words(_Part):
    nouns: dict[str, str] = Field(default={}, description="What one record is called, by its collection.")
    fields: dict[str, FieldWords] = Field(
        default={}, description="By the last two keys of a path, such as `invoices.name`, or by the last."
    )
    operations: dict[str, list[str]] = Field(default={}, description="Clauses, with each {argument}.")

    def over(self, others: Words) -> Words:
        return Words(**{part: getattr(others, part) | getattr(self, part) for part in Words.model_fields})


class AppModel(_Part):
    """What an app holds and can do."""

    version: Literal[1] = 1
    app: str
    locale: Language | None = Field(default=None, description="The language that the phone was set to.")
    learnt_from: str = Field(default="", description="A digest of the app, the simulator and the learner.")
    words: dict[Language, Words] = {}
    operations: list[Operation] = Field(default=[], max_length=MAX_OPERATIONS)
    collections: list[Collection] = []
    values: list[TypedField] = []
    first_page: FirstPage = FirstPage()
    views: list[View] = []
    traces: Traces = Traces()
    unlearnt: dict[str, str] = Field(default={}, description="For each action that gave no operation, why.")
    digest: str | None = Field(
        default=None, description="Tells whether a part that is only learnt was edited."
    )

    def sealed(self) -> AppModel:
        return self.but(
            digest=self._digest(exclude={"digest", "locale", "learnt_from", "words", "operations"})
        )

    @property
    def needs_mending(self) -> list[Operation]:
        return [each for each in self.operations if each.broken or (each.by_hand and not each.verified)]

    def operation(self, name: str) -> Operation:
        by_name = {each.name: each for each in self.operations}
        if name not in by_name:
            raise unknown_name(f"operation of {self.app}", name, by_name)
        return by_name[name]
