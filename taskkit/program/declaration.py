"""What a program's class can state as attributes, and the methods that it needs for the rest."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from taskkit.base.templates import escape, placeholder, placeholders_in
from taskkit.nav.static_walk import AppMap, walk
from taskkit.nav.written_steps import WrittenStep, ids_matching
from taskkit.program.calls import Bound
from taskkit.program.columns import Columns
from taskkit.program.expressions import Computed
from taskkit.program.findings import Findings
from taskkit.program.judge import Judge
from taskkit.program.schema import EACH
from taskkit.program.solution import Solver
from taskkit.program.start import Starter
from taskkit.program.tree import Apply, Expr, Field, Picked, Program, Stored
from taskkit.program.types import Types

ROUTE = "route"

_INVERTED = "async def _post_sample(self, env):\n    await self._invert_criteria(env)\n"


@dataclass(frozen=True)
class Declaration:
    program: Program
    types: Types
    findings: Findings
    maps: Mapping[str, AppMap] = field(default_factory=dict)
    columns: Columns | None = None
    """Of a plain program."""

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.program, self.types, self.findings)

    @cached_property
    def starter(self) -> Starter:
        return Starter(self.program, self.types, self.findings)

    @property
    def base(self) -> str:
        if self.answer is None:
            return "CriteriaTask" if self._criteria else "BaseTask"
        return "CriteriaTask" if self._criteria or self.program.calls("goal") else "AnswerTask"

    def attributes(self) -> dict[str, Any]:
        if self.program.stated:
            return dict(self.program.stated.attributes)
        changes = (
            each for each in self.judge.expected_changes() or () if self.relative(each) not in self._criteria
        )
        attributes = {
            "criteria": self._criteria,
            "answer": self.answer,
            "expected_changes": [*changes],
            "optimal_paths": self._borne_out_paths,
        }
        return {key: value for key, value in attributes.items() if value}

    def methods(self) -> list[str]:
        if stated := self.program.stated:
            body = tuple(each for each in self.program.calls("goal") if each.site in stated.checked)
            judge = Judge(replace(self.program, body=body), self.types, self.findings)
            checks = [judge.check_goals(extends_base=self.base != "BaseTask")] if body else []
            return [*self._set_up(), *checks]
        paths = self._borne_out_paths  # first, since set-up depends on the parameters that they need
        judge, methods = self.judge, self._set_up()
        if not (self._criteria or self.answer):
            methods.append(judge.check_goals())
            methods += [judge.get_expected_response()] if self.program.questions else []
        methods += [judge.get_expected_changes()] if judge.expected_changes() is None else []
        solver = Solver(self.program, self.types, self.findings)
        return methods if paths else [*methods, solver.solution()]

    @cached_property
    def paths(self) -> list[list[Any]]:
        """Where the author gave a way to a record, the direct one comes second."""
        given = {each.site for each in self.program.calls("goal") if each.searches}
        ways = [
            self.findings,
            *[replace(self.findings, searches=self.findings.searches - given)] * bool(given),
        ]
        paths = [Solver(self.program, self.types, each).path() for each in ways]
        return [] if paths[0] is None else [each for each in paths if each is not None]

    @cached_property
    def answer(self) -> Any:
        """Of a task that only asks for values as they are stored."""
        program = self.program
        if program.stated:
            return program.stated.attributes.get("answer")
        if not self.columns or program.calls("goal") or program.ending or len(program.apps) > 1:
            return None
        with suppress(Computed):
            paths = {
                each.label or f"answer_{at}": self._path_of(each.value)
                for at, each in enumerate(program.questions, 1)
            }
            return paths if len(paths) > 1 else next(iter(paths.values()))
        return None

    def relative(self, path: str) -> str:
        """MobileGym reads a colon in a relative path as an app, and some first keys as a root."""
        apps = self.program.apps
        own = path.removeprefix(f"apps.{apps[0]}.")
        return (
            path if len(apps) > 1 or ":" in own or own.split(".")[0] in ("apps", "os", ROUTE, *apps) else own
        )

    @cached_property
    def _criteria(self) -> dict[str, Any]:
        """Of a task that only ends on a page, or sets switches and options that lie in no record."""
        program, criteria = self.program, {}
        if program.stated:
            return dict(program.stated.attributes.get("criteria", {}))
        if not self.columns or program.questions or len(program.apps) > 1:
            return {}
        with suppress(Computed):
            for bound in (Bound(each, self.types) for each in program.calls("goal")):
                for effect in bound.asked:
                    is_chosen = effect.kind == "set" and str(effect.value).endswith(".stored}")
                    if not is_chosen or "[" in effect.path or "{" in effect.path:
                        return {}
                    criteria[self.relative(effect.path)] = bound.declared(effect.value)
            if ending := program.ending:
                criteria[ROUTE] = Bound(ending, self.types).declared(ending.end)
            return criteria
        return {}

    def _path_of(self, value: Expr) -> str:
        match own := self.program.resolved(value):
            case Apply(function="or_else", arguments=[inner, _]):
                return self._path_of(inner)
            case Stored(path=path) if own.type.kind in ("text", "number"):
                whole = escape(path)
            case Field(of=of, key=key) if (
                own.type.kind in ("text", "number") and of.type.place.count(EACH) == 1
            ):
                home, own_id = of.type.place.removesuffix(EACH), self.types.key(of)
                is_a_list = isinstance(self.types.schema.at(home).samples(home)[0], list)
                if not (is_a_list and isinstance(name := self.types.as_parameter(own_id, "id"), Picked)):
                    raise Computed
                whole = f"{escape(home)}[{getattr(own_id, 'key', '')}={placeholder(name.name)}].{escape(key)}"
            case _:
                raise Computed
        if self.relative(whole) == whole:
            raise Computed
        return f".{self.relative(whole)}"

    def _set_up(self) -> list[str]:
        starter, edits = self.starter, self.starter.edits
        is_plain = self.columns or self.program.stated
        is_picky = any(re.search(r"(?m)^ *start\.(require|prefer)\(", each) for each in edits)
        if is_picky or not is_plain:
            return [starter.arrange(), starter.post_sample()]
        if not (edits or starter.said or starter.followers):
            return []
        return [_INVERTED if self._is_only_inverted else starter.post_sample(retries=False)]

    @property
    def _is_only_inverted(self) -> bool:
        """MobileGym's own inversion knows plain paths, and the values of a parameter drawn by itself."""
        program, starter, criteria = self.program, self.starter, self._criteria
        if starter.said or starter.followers or program.calls("given"):
            return False
        goals = [effect for each in program.calls("goal") for effect in Bound(each, self.types).asked]
        return (
            len(starter.edits) == len(goals) == len(criteria) > 0
            and not any(key == ROUTE or "[" in key or key.startswith(("apps.", "os.")) for key in criteria)
            and all(len(rows[0]) == 1 < len(rows) for rows in (self.columns.draws if self.columns else ()))
            and all(isinstance(each, bool) or any(placeholders_in(each)) for each in criteria.values())
        )

    @cached_property
    def _borne_out_paths(self) -> list[list[Any]]:
        """Steps that a declaration denies go into a method, since lint would take the paths for faulty."""
        apps = list(self.program.apps)
        if not self.maps.keys() >= {*apps}:
            return self.paths
        known = {step_id for app in apps for step_id in self.maps[app].ids}
        for steps in ([*map(_written, path)] for path in self.paths):
            tags = (str(step.id) for step in steps if not str(step.id).startswith("system."))
            if not all(ids_matching(tag, known) for tag in tags) or walk(steps, apps, self.maps.get).blocked:
                return []
        return self.paths


def _written(step: str | Mapping[str, Any]) -> WrittenStep:
    if isinstance(step, str):
        return WrittenStep(step, 0)
    texts: Sequence[tuple[str, str]] = [(k, v) for k, v in step["params"].items() if isinstance(v, str)]
    return WrittenStep(step["id"], 0, tuple(texts))
