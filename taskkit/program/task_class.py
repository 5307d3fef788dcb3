"""The class of a program: its attributes, and the method that each pass writes."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from taskkit.base.levels import BUDGETS, Difficulty, difficulty_of
from taskkit.base.names import words
from taskkit.nav.static_walk import AppMap
from taskkit.program.calls import Bound
from taskkit.program.codegen.skeleton import (
    TEMPLATES,
    fixed_attributes,
    load_skeleton,
    render_class,
    scope_of,
)
from taskkit.program.columns import Columns, is_plain
from taskkit.program.declaration import Declaration
from taskkit.program.docstring import docstring_of
from taskkit.program.expressions import runtime_imports, runtime_names
from taskkit.program.findings import Findings, Row
from taskkit.program.local_names import with_names
from taskkit.program.methods import fact_methods
from taskkit.program.needs import places_read
from taskkit.program.operators import level_of, operators_of
from taskkit.program.schema import EACH
from taskkit.program.solution import Solver
from taskkit.program.start import Starter
from taskkit.program.tree import (
    Apply,
    Ask,
    If,
    Mention,
    Over,
    Pick,
    Program,
    expressions_of,
    nodes_in,
    statements_in,
)
from taskkit.program.types import Types
from taskkit.program.words import Speaker
from taskkit.sdk import BaseTask
from taskkit.source.python_literals import Code

MAX_CAPABILITIES = 4

_TYPES = {int: "int", float: "float", str: "string"}
_EFFECTS = {"create": "create", "delete": "delete"}
_SOCIAL_WORDS = {"like", "liked", "likes", "follow", "followed", "following", "joined", "subscribed"}


@dataclass(frozen=True)
class Home:
    """Where a class will lie."""

    file: Path
    sdk: str
    shared: str
    """The package of its suite's runtime, as the class imports it."""
    maps: Mapping[str, AppMap]
    """Of the apps that have a declaration."""
    template: Path | None = None


@dataclass(frozen=True)
class Instance:
    params: Row
    state: dict[str, Any]


@dataclass(frozen=True)
class TaskClass:
    program: Program
    types: Types
    findings: Findings

    def source(self, name: str, home: Home, declaration: Declaration, said: Row) -> str:
        """It is declarative wherever that serves."""
        methods, base = declaration.methods(), declaration.base
        skeleton = load_skeleton(home.template or TEMPLATES / "task.py.in")
        attributes, stated = self.attributes(declaration, said), self.program.stated
        for fixed in fixed_attributes(skeleton) & {"objective", "composition", "capabilities"}:
            if not (stated and fixed in stated.attributes):
                attributes.pop(fixed or "", None)
        methods[:0] = _needed(dict(fact_methods(declaration.program)), methods)
        code = "\n".join([*methods, repr(attributes)])
        doc = docstring_of(self.program, self.types, sets_up=bool(declaration.starter.edits))
        return render_class(
            skeleton,
            name=name,
            base=base,
            doc=stated.doc if stated and stated.doc else doc,
            attributes=attributes,
            methods=methods,
            imports=[(home.sdk, base), *runtime_imports(code, home.shared)],
            destination=home.file,
        )

    def loaded(self, *further: str) -> Any:
        """The class in code alone, over taskkit's own runtime. Its solution marks each call."""
        passes = Declaration(*self.named())
        judge, starter = passes.judge, Starter(passes.program, passes.types, self.findings, marks_decoys=True)
        methods = [*dict(fact_methods(passes.program)).values(), starter.arrange(), starter.post_sample()]
        methods += [judge.check_goals(), judge.get_expected_changes()]
        methods += [judge.get_expected_response()] if self.program.questions else []
        methods += [
            Solver(passes.program, passes.types, self.findings, marks_calls=True).solution(),
            *further,
        ]
        attributes = [f"{key} = {value!r}" for key, value in self._taxonomy_and_draws(passes, {}).items()]
        names = runtime_names() | {"BaseTask": BaseTask}
        # It runs what the passes wrote, and nothing of the program's text.
        exec("class Task(BaseTask):\n" + textwrap.indent("\n".join([*attributes, *methods]), "    "), names)
        return names["Task"]

    def declaration(self, start: Instance, maps: Mapping[str, AppMap]) -> Declaration:
        program, types, findings = self.named()
        if not is_plain(self.program):
            return Declaration(program, types, findings, maps)
        drawn_anew = places_read(program, types.schema) | {*program.drawn}
        columns = Columns(program, deepcopy(findings.draws), start.state, drawn_anew)
        types.as_parameter = columns.parameter
        return Declaration(program, types, findings, maps, columns)

    def attributes(self, declaration: Declaration, said: Row) -> dict[str, Any]:
        """`said` has a default for each value that set-up works out for the instruction."""
        declared = declaration.attributes()  # first, since it may ask for further parameters
        return self._taxonomy_and_draws(declaration, said) | declared

    @property
    def difficulty(self) -> Difficulty:
        return level_of(self.findings.agent_actions, len(operators_of(self.program)))

    @cached_property
    def _speaker(self) -> Speaker:
        return Speaker(self.program, self.types)

    def named(self) -> tuple[Program, Types, Findings]:
        program = with_names(self.program)
        return program, Types(self.types.schema, program), self.findings

    def _taxonomy_and_draws(self, declaration: Declaration, said: Row) -> dict[str, Any]:
        program, goals, columns = self.program, self.program.calls("goal"), declaration.columns
        draws = columns.draws if columns else self.findings.draws
        parameters = dict(entry for rows in draws for entry in self._parameters(rows, columns))
        parameters |= {
            each.name: {"type": "string", "default": said.get(each.name, "")}
            for each in declaration.starter.said
        }
        attributes = {
            "templates": list(program.templates),
            "apps": list(program.apps),
            "scope": scope_of(program.apps),
            "objective": "operate" if not program.questions else "hybrid" if goals else "query",
            "composition": self._composition(),
            "difficulty": self.difficulty,
            "max_steps": BUDGETS["L4"] * (self.difficulty != difficulty_of(self.findings.agent_actions)),
            "capabilities": list(dict.fromkeys(self._capabilities()))[:MAX_CAPABILITIES],
            "parameters": parameters,
            "answer_fields": [] if program.stated else [*map(self._answer_field, program.questions)],
        }
        return {key: value for key, value in attributes.items() if value}

    def _parameters(
        self, rows: Sequence[Row], columns: Columns | None
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        is_a_group = len(rows[0]) > 1
        if is_a_group:
            yield f"_{next(iter(rows[0]))}", self._group(rows, columns)
        for name, default in rows[0].items():
            pick, values = self.types.picks.get(name), list(dict.fromkeys(row[name] for row in rows))
            labels, sampler = pick and self.labels(pick, values), pick and pick.sampler
            entry: dict[str, Any] = {"type": "bool" if isinstance(default, bool) else "enum"}
            if is_a_group or sampler:
                # A declared bool would be drawn anew, apart from its group.
                entry = {} if isinstance(default, bool) else {"type": _TYPES[type(default)]}
                entry |= {"sampler": Code(sampler)} if sampler else {}
                entry |= {"display": dict(zip(values, labels, strict=True))} if labels else {}
            elif labels:
                entry["values"] = dict(zip(labels, values, strict=True))
            elif (
                type(default) is int
                and len(values) > 2
                and values == [*range(default, default + len(values))]
            ):
                entry = {"type": "int", "min": default, "max": values[-1]}
            elif values != [True, False]:
                entry = {"type": "enum", "values": values}
            yield name, entry | {"default": default}

    def _group(self, rows: Sequence[Row], columns: Columns | None) -> dict[str, Any]:
        own = {"fields": {name: name for name in rows[0]}}
        path, fields = (columns and columns.sampled_list(rows)) or ("", {})
        app = self.types.schema.at(path)
        held, key = app.pristine.read(path) if path else None, app.key(path + EACH)
        if not (held and isinstance(held, list) and key in fields.values()):
            return {"sampler": Code(f"one_of({list(rows)!r})"), **own}
        if len(held) == len(rows) and not any("." in each for each in fields.values()):
            return {"source": path, "fields": fields}
        ids = [row[name] for row in rows for name in fields if fields[name] == key]
        return {"sampler": Code(f"one_record({path!r}, {fields!r}, {key!r}, {ids!r})"), **own}

    def labels(self, pick: Pick, values: Sequence[Any]) -> list[str] | None:
        """What the instruction says for each value, unless it is the value itself."""
        lexicon = self.types.schema.lexicon
        known = dict(zip(pick.values, pick.labels, strict=False)) or dict(pick.type.labels)
        if pick.type.kind == "switch" and pick.is_said:
            known = known or {True: lexicon.vocabulary.on, False: lexicon.vocabulary.off}
        elif (spelling := lexicon.program.spellings.get(pick.type.kind)) and not known:
            known = {each: spelling.format(date.fromisoformat(f"{each}-01"[:10])) for each in values}
        labels = [known.get(each, str(each)) for each in values]
        return labels if labels != [*map(str, values)] and len({*labels}) == len(labels) else None

    def _answer_field(self, question: Ask) -> dict[str, Any]:
        said, (only, *others) = self.types.schema.lexicon.program, question.expected.arguments
        label = self._speaker.label(question)
        if question.value.type.kind == "switch":
            return {"type": "choice", "label": label, "options": [said.yes, said.no]}
        if only.type.kind == "number" and not others:
            return {"type": "number", "label": label}
        field = {
            "type": "text",
            "label": label,
            "hint": said.hints.get((only.type.item or only.type).kind, said.hints["text"]),
        }
        return field | ({"repeatable": True, "compare": "set"} if only.type.item and not others else {})

    def _composition(self) -> str:
        if self._hands_over:
            return "transfer"
        return "sequential" if len(self.program.calls("goal")) + len(self.program.questions) > 1 else "atomic"

    @property
    def _hands_over(self) -> bool:
        values = (value for call in self.program.calls("goal") for value in call.arguments.values())
        return len(self.program.apps) > 1 and any(
            each.type.is_plain and self.types.is_looked_up(each) for each in values
        )

    def _capabilities(self) -> Iterator[str]:
        statements = list(statements_in(self.program.body))
        nodes = [own for each in statements for value in expressions_of(each) for own in nodes_in(value)]
        for call in self.program.calls("goal"):
            effect = Bound(call, self.types).effect
            yield from ["search"] * call.searches
            if _SOCIAL_WORDS & {*words(effect.path.rpartition(".")[2])}:
                yield "social"
            else:
                yield _EFFECTS.get(
                    effect.kind, "settings" if re.search(r"\.settings\b", effect.path) else "edit"
                )
        yield from ["nav"] * bool(self.program.ending)
        yield from ["handoff"] * self._hands_over
        yield from ["extract"] * any(isinstance(each, Mention) for each in nodes)
        is_computed = any(
            isinstance(each, Over) or (isinstance(each, Apply) and each.function == "count") for each in nodes
        )
        yield from ["reasoning"] * (is_computed or any(isinstance(each, If) for each in statements))


def _needed(facts: Mapping[str, str], methods: Sequence[str]) -> list[str]:
    """The methods of those facts that the others call."""
    kept: list[str] = []
    for name, method in [*facts.items()][::-1]:
        if any(f"self.{name}(" in each for each in (*kept, *methods)):
            kept.insert(0, method)
    return kept
