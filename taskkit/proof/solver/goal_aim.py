"""The aim of satisfying the judge, given the true answer if the task asks for one."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.solver.clues import ClueReader
from taskkit.proof.solver.planner import Planner
from taskkit.proof.solver.progress import Check, nearness
from taskkit.proof.solver.recipes import Recipe
from taskkit.proof.solver.search import Standing
from taskkit.proof.solver.trail import Trail
from taskkit.proof.sources import name_in
from taskkit.proof.true_answer import Answer, is_answer_check, judge_with, true_answer
from taskkit.proof.views import View
from taskkit.workspace.adapters import Judgement


class Deed:
    is_hopeless = False

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.reader = ClueReader(instance)
        self.planner = Planner(instance)
        self._advice: dict[str, tuple[tuple[Recipe, ...], frozenset[str]]] = {}
        """The recipes and the idle actions, by the checks that are unmet."""

    async def judge(self, view: View) -> Judgement | None:
        """None if the steps failed, or broke the judge."""
        if view.failed:
            return None
        end, answer = view.snapshot(self.instance.baseline), Answer()
        with suppress(BrokenTask):  # the answer may exist only once the deed is done
            answer = await true_answer(self.instance, end)
        with suppress(BrokenTask):
            return await judge_with(self.instance, end, answer)
        return None

    async def passes(self, view: View) -> bool:
        judgement = await self.judge(view)
        return judgement is not None and judgement.passed

    async def is_harmless(self, view: View) -> bool:
        judgement = await self.judge(view)
        return judgement is not None and judgement.clean

    async def checks(self, view: View) -> dict[str, Check]:
        """By their fields."""
        judgement = await self.judge(view)
        return {str(each.get("field")): each for each in judgement.checks} if judgement else {}

    async def rate(self, trail: Trail) -> Standing | None:
        if (judgement := await self.judge(trail.view)) is None:
            return None
        checks = [check for check in judgement.checks if not is_answer_check(check)]
        unmet = [check for check in checks if not check["passed"]]
        if not (unmet or judgement.success) and judgement.checks:
            return None  # only the answer is refused, and no step can mend that
        if (key := repr(unmet)) not in self._advice:
            state = trail.view.snapshot(self.instance.baseline).state
            idle = self.planner.idle_actions(state) if unmet else frozenset()
            self._advice[key] = tuple(self.planner.recipes(state)), idle
        recipes, idle = self._advice[key]
        done = [each for each in checks if each["passed"] and str(each.get("field")) in self._unmet_at_first]
        clues = self.reader.read(unmet, done=done, meant=self._meant)
        clues = replace(clues, recipes=recipes, idle=idle)
        met = len(checks) - len(unmet) + nearness(unmet)
        actuals = tuple(repr(each.get("actual")) for each in unmet)
        return Standing(judgement.passed, clues, met, len(judgement.warnings), actuals)

    @cached_property
    def _unmet_at_first(self) -> set[str]:
        return {*(self.planner.unmet(self.instance.baseline.state) or ())}

    @cached_property
    def _meant(self) -> list[str]:
        return [*filter(None, map(name_in, self.planner.looked_up(self.instance.baseline.state)))]
