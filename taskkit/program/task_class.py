"""The class of a program: its attributes, and the method that each pass writes."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from taskkit import runtime
from taskkit.base.levels import difficulty_of
from taskkit.codegen.dialect import Dialect
from taskkit.codegen.expressions import Code
from taskkit.codegen.task_class import TEMPLATES, load_skeleton, render_class, scope_of
from taskkit.program.calls import Bound
from taskkit.program.expressions import DATETIME, RUNTIME
from taskkit.program.findings import Findings, Row
from taskkit.program.judge import Judge
from taskkit.program.methods import fact_methods
from taskkit.program.naming import with_names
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

MAX_CAPABILITIES = 4

_TYPES = {int: "int", float: "float", str: "string"}
_EFFECTS = {"create": "create", "delete": "delete"}


@dataclass(frozen=True)
class TaskClass:
    program: Program
    types: Types
    findings: Findings

    def source(self, name: str, dialect: Dialect, destination: Path, said: Row) -> str:
        """`said` has a default for each value that set-up works out for the instruction."""
        attributes, methods = self._attributes(said), self._methods(marks_calls=False)
        code = "\n".join([*methods, repr(attributes)])
        used = {each.id for each in ast.walk(ast.parse(code)) if isinstance(each, ast.Name)}
        imports = [
            (f"{dialect.suite_prefix}shared.{home}", own) for home, names in RUNTIME.items() for own in names
        ]
        imports += [("datetime", own) for own in DATETIME]
        return render_class(
            load_skeleton(TEMPLATES / "task.py.in"),
            name=name,
            base="BaseTask",
            doc=self._speaker.verdict(),
            attributes=attributes,
            methods=methods,
            imports=[(dialect.sdk, "BaseTask"), *(each for each in imports if each[1] in used)],
            destination=destination,
        )

    def loaded(self, *further: str) -> Any:
        """The same class with further methods, over taskkit's own runtime. Its solution marks each call."""
        names: dict[str, Any] = {"BaseTask": BaseTask}
        for home, members in {
            **{f"{runtime.__name__}.{k}": v for k, v in RUNTIME.items()},
            "datetime": DATETIME,
        }.items():
            names |= {member: getattr(import_module(home), member) for member in members}
        attributes = [f"{key} = {value!r}" for key, value in self._attributes({}).items()]
        body = textwrap.indent("\n".join([*attributes, *self._methods(marks_calls=True), *further]), "    ")
        exec(
            f"class Task(BaseTask):\n{body}", names
        )  # what the passes wrote, and nothing of the program's text
        return names["Task"]

    @cached_property
    def _speaker(self) -> Speaker:
        return Speaker(self.program, self.types)

    @cached_property
    def _named(self) -> tuple[Program, Types, Findings]:
        program = with_names(self.program)
        return program, Types(self.types.schema, program), self.findings

    def _methods(self, *, marks_calls: bool) -> list[str]:
        judge, starter = Judge(*self._named), Starter(*self._named, marks_calls)
        methods = [starter.arrange(), starter.post_sample(), judge.check_goals()]
        methods += [judge.get_expected_response()] if self.program.questions else []
        methods += [judge.get_expected_changes()] if judge.expected_changes() is None else []
        methods.append(Solver(*self._named, marks_calls).solution())
        for name, method in reversed(list(fact_methods(judge.program))):
            if marks_calls or any(f"self.{name}(" in each for each in methods):
                methods.insert(0, method)
        return methods

    def _attributes(self, said: Row) -> dict[str, Any]:
        program, goals = self.program, self.program.calls("goal")
        starter = Starter(program, self.types, self.findings)
        parameters = dict(entry for rows in self.findings.draws for entry in self._parameters(rows))
        parameters |= {
            each.name: {"type": "string", "default": said.get(each.name, "")} for each in starter.said
        }
        attributes = {
            "templates": list(program.templates),
            "apps": list(program.apps),
            "scope": scope_of(program.apps),
            "objective": "operate" if not program.questions else "hybrid" if goals else "query",
            "composition": self._composition(),
            "difficulty": difficulty_of(self.findings.agent_actions),
            "capabilities": list(dict.fromkeys(self._capabilities()))[:MAX_CAPABILITIES],
            "parameters": parameters,
            "answer_fields": [*map(self._answer_field, program.questions)],
            "expected_changes": Judge(program, self.types, self.findings).expected_changes(),
        }
        return {key: value for key, value in attributes.items() if value}

    def _parameters(self, rows: Sequence[Row]) -> Iterator[tuple[str, dict[str, Any]]]:
        picks = [self.types.picks[name] for name in rows[0]]
        if len(picks) > 1:
            group = {"sampler": Code(f"one_of({list(rows)!r})"), "fields": {name: name for name in rows[0]}}
            yield f"_{picks[0].name}", group
        for pick in picks:
            default, values = rows[0][pick.name], list(dict.fromkeys(row[pick.name] for row in rows))
            labels = self._labels(pick, values)
            entry: dict[str, Any] = {"type": "bool" if isinstance(default, bool) else "enum"}
            if len(picks) > 1 or pick.sampler:
                # A declared bool would be drawn anew, apart from its group.
                entry = {} if isinstance(default, bool) else {"type": _TYPES[type(default)]}
                entry |= {"sampler": Code(pick.sampler)} if pick.sampler else {}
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
            yield pick.name, entry | {"default": default}

    def _labels(self, pick: Pick, values: Sequence[Any]) -> list[str] | None:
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
        words, (only, *others) = self.types.schema.lexicon.program, question.expected.arguments
        label = self._speaker.label(question)
        if question.value.type.kind == "switch":
            return {"type": "choice", "label": label, "options": [words.yes, words.no]}
        if only.type.kind == "number" and not others:
            return {"type": "number", "label": label}
        field = {
            "type": "text",
            "label": label,
            "hint": words.hints.get((only.type.item or only.type).kind, words.hints["text"]),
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
            yield _EFFECTS.get(effect.kind, "settings" if re.search(r"\.settings\b", effect.path) else "edit")
        yield from ["handoff"] * self._hands_over
        yield from ["extract"] * any(isinstance(each, Mention) for each in nodes)
        is_computed = any(
            isinstance(each, Over) or (isinstance(each, Apply) and each.function == "count") for each in nodes
        )
        yield from ["reasoning"] * (is_computed or any(isinstance(each, If) for each in statements))
