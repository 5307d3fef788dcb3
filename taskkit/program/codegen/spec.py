"""The task spec: a task as data. taskkit learns one from an app, or a person writes it."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    ValidationInfo,
    field_validator,
    model_validator,
)

from taskkit.base.errors import TaskkitError, nearest
from taskkit.base.levels import Difficulty
from taskkit.base.names import is_name
from taskkit.base.templates import placeholders_in, template_fields
from taskkit.state.paths import Filter, Key, parse

Scalar = str | bool | int | float
Capability = Literal[
    "nav", "settings", "search", "create", "edit", "delete", "social",
    "extract", "handoff", "finance", "reasoning", "explore", "image",
]  # fmt: skip

_RESERVED_NAMES = ("BaseTask", "CriteriaTask", "AnswerTask", "BaseApp", "JudgeInput", "Any")


def check_class_name(name: str) -> str:
    if not is_name(name) or name.startswith("_") or name in _RESERVED_NAMES:
        raise ValueError(f"{name!r} cannot name a task. Write a class name such as MuteChat")
    return name


def _check_parameter_name(name: str) -> str:
    if not is_name(name):
        raise ValueError(f"{name!r} cannot name a parameter. Use letters, digits and underscores")
    return name


def _check_path(path: str) -> str:
    try:
        if not parse(path):
            raise ValueError("a state path is empty. Write one such as settings.darkMode")
    except TaskkitError as error:
        raise ValueError(f"{error.message}. {error.remedy}") from None
    return path


def _check_writable_path(path: str) -> str:
    segments = parse(path)
    for before, segment in zip((None, *segments), segments, strict=False):
        picks_record = isinstance(segment, Filter) and isinstance(before, Key) and "." not in segment.field
        if not (isinstance(segment, Key) or picks_record):
            raise ValueError(f"{path!r} cannot be set. Use keys and plain filters: alarms[id=a1].on")
    return path


def _check_template(template: str) -> str:
    names = template_fields(template)
    if names is None or not all(name.isidentifier() for name in names):
        raise ValueError(f"{template!r} is no template. Write {{name}}, and double a literal brace")
    return template


ParameterName = Annotated[str, AfterValidator(_check_parameter_name)]
StatePath = Annotated[str, AfterValidator(_check_path)]
WritablePath = Annotated[StatePath, AfterValidator(_check_writable_path)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Parameter(_Strict):
    """An entry of `parameters`. The last five keys are no part of the class's own format."""

    type: Literal["enum", "bool", "int", "float", "string"] | None = None
    values: list[Scalar] | dict[str, Scalar] | None = Field(None, description="Values, or label to value.")
    source: StatePath | None = Field(None, description="An absolute state path to choose from.")
    fields: dict[ParameterName, str] | None = Field(None, description="Parameter to key of the record.")
    min: int | float | None = None
    max: int | float | None = None
    round: int | None = None
    pattern: str | None = None
    display: Literal["month_zh", "date_zh", "date_hao"] | None = None
    default: Scalar | None = None
    description: str | None = None
    only: dict[str, list[Scalar]] = Field({}, description="Keep records whose key has one of these values.")
    without: dict[str, list[Scalar]] = Field({}, description="Drop records whose key has one of these.")
    having: list[str] = Field([], description="Keep records in which these keys are not empty.")
    follows: str | None = Field(None, description="The parameter that decides this one, through `table`.")
    table: dict[str, Scalar] = Field({}, description="This parameter's value to the followed one's.")

    @property
    def stored_values(self) -> list[Scalar]:
        return list(self.values.values() if isinstance(self.values, dict) else self.values or ())

    @property
    def holds_text(self) -> bool:
        is_listed = self.type == "enum" and all(isinstance(each, str) for each in self.stored_values)
        return self.type == "string" or is_listed

    @property
    def needs_sampler(self) -> bool:
        nested = any("." in key for key in (self.fields or {}).values())
        return bool(nested or self.only or self.without or self.having)

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.type == "enum" and not self.values:
            raise ValueError("an enum needs `values`")
        if self.values and self.type not in ("enum", "bool"):
            raise ValueError('`values` needs "type": "enum" or "bool"')
        if self.values and self.default is not None and self.default not in self.stored_values:
            raise ValueError(f"the default {self.default!r} is none of {self.stored_values}")
        if (self.needs_sampler or self.fields) and not (self.source and self.fields):
            raise ValueError("`fields`, `only`, `without` and `having` need both `source` and `fields`")
        if self.fields and "[" in (self.source or ""):
            raise ValueError("with `fields`, `source` is the plain path of a list: apps.notes.items")
        if (self.follows is None) != (not self.table):
            raise ValueError("`follows` and `table` go together")
        return self


class Membership(_Strict):
    """A goal: a list holds a value, or does not."""

    path: WritablePath
    value: Scalar
    key: str | None = Field(None, description="In a list of records, the key that holds the value.")
    present: bool = True


class Creation(_Strict):
    """A goal: a list has a record that it did not start with."""

    path: StatePath
    content: dict[StatePath, JsonValue] = Field({}, description="What the record holds, by path from it.")
    key: str | None = Field(None, description="Has no effect: the id tells records apart.")
    by_id: bool = Field(False, description="Has no effect: a list and an object are read alike.")


class AnswerField(_Strict):
    type: Literal["text", "number", "choice"]
    label: str
    options: list[str] | None = None
    hint: str | None = None
    repeatable: bool | None = None
    compare: Literal["sequence", "set"] | None = None
    matcher: Literal["exact", "exact_tc", "number", "date", "time", "duration"] | None = None


class SolutionStep(_Strict):
    id: str
    params: dict[str, JsonValue] = {}


class TaskSpec(_Strict):
    """A task as data. Most keys become the class attribute of the same name."""

    schema_: str | None = Field(None, alias="$schema")
    version: Literal[1] = 1
    name: Annotated[str, AfterValidator(check_class_name)]
    suite: str | None = None
    family: str | None = Field(None, description="The folder of generators/ whose code template is used.")
    doc: str | None = Field(None, description="The docstring: what counts as done.")
    apps: list[str] = Field(min_length=1)
    parameters: dict[ParameterName, Parameter] = {}
    templates: list[Annotated[str, AfterValidator(_check_template)]] = Field(min_length=1)
    objective: Literal["operate", "query", "hybrid"] | None = None
    composition: Literal["atomic", "sequential", "transfer", "deep_dive"] | None = None
    difficulty: Difficulty | None = None
    max_steps: Literal[15, 30, 45, 60] | None = None
    capabilities: list[Capability] | None = Field(None, min_length=1, max_length=4)
    criteria: dict[StatePath, JsonValue] = {}
    contains: list[Membership] = []
    creates: list[Creation] = []
    answer: Scalar | dict[str, Scalar] | None = None
    answer_fields: list[AnswerField] = []
    answer_hint: str | None = None
    invert: bool = Field(True, description="Start each switch, option and list goal unmet.")
    start: dict[WritablePath, JsonValue] = Field({}, description="Further state to set, after sampling.")
    expected_changes: list[StatePath] = []
    optimal_paths: list[list[str | SolutionStep]] = []
    waivers: dict[str, str] = {}

    @field_validator(
        "templates", "criteria", "contains", "creates", "answer", "answer_fields", "start",
        "expected_changes", "optimal_paths",
    )  # fmt: skip
    @classmethod
    def _placeholders_are_parameters(cls, value: Any, info: ValidationInfo) -> Any:
        if "parameters" in info.data:
            known = _parameter_names(info.data["parameters"])
            for name in placeholders_in(as_data(value)):
                if name not in known:
                    advice = f"Nearest: {', '.join(nearest(name, known))}" if known else "Declare it"
                    raise ValueError(f"{{{name}}} is not in `parameters`. {advice}")
        return value

    @field_validator("parameters")
    @classmethod
    def _followed_parameters_exist(cls, parameters: dict[str, Parameter]) -> dict[str, Parameter]:
        for name, parameter in parameters.items():
            if parameter.follows is not None and parameter.follows not in _parameter_names(parameters):
                raise ValueError(f"{name!r} follows {parameter.follows!r}, which is no parameter")
        return parameters

    @model_validator(mode="after")
    def _has_a_judge(self) -> Self:
        if not self.changes_state and self.answer is None:
            raise ValueError("the task has no goal. Give `criteria`, `contains`, `creates` or `answer`")
        slots = len(self.answer) if isinstance(self.answer, dict) else int(self.answer is not None)
        if slots != len(self.answer_fields):
            raise ValueError(
                f"`answer` has {slots} value(s) but `answer_fields` has {len(self.answer_fields)}. "
                'Give one field for each, such as {"type": "text", "label": "Region"}'
            )
        return self

    @property
    def changes_state(self) -> bool:
        return bool(self.criteria or self.contains or self.creates)

    def absolute(self, path: str) -> str:
        """A criteria key, an answer path or a start path, from the root of the state."""
        if path.startswith(("apps.", "os.")):
            return path
        app, colon, rest = path.partition(":")
        if not (colon and app in self.apps):
            app, rest = self.apps[0], path
        return f"apps.{app}.{rest.lstrip('.')}"


def as_data(value: Any) -> Any:
    """Models, alone or in lists, as plain data without the keys that they leave at their default."""
    if isinstance(value, BaseModel):
        return value.model_dump(exclude_defaults=True)
    return [as_data(item) for item in value] if isinstance(value, list) else value


def _parameter_names(parameters: dict[str, Parameter]) -> list[str]:
    return [member for name, parameter in parameters.items() for member in parameter.fields or [name]]
