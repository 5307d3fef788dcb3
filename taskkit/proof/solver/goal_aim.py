"""The aim of satisfying the judge, given the true answer if the task asks for one."""

from __future__ import annotations

from contextlib import suppress

from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.solver.clues import ClueReader
from taskkit.proof.solver.search import Standing
from taskkit.proof.solver.trail import Trail
from taskkit.proof.true_answer import Answer, is_answer_check, judge_with, true_answer
from taskkit.proof.views import View
from taskkit.workspace.adapters import Judgement


class Deed:
    is_hopeless = False

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.reader = ClueReader(instance)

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

    async def rate(self, trail: Trail) -> Standing | None:
        if (judgement := await self.judge(trail.view)) is None:
            return None
        checks = [check for check in judgement.checks if not is_answer_check(check)]
        unmet = [check for check in checks if not check["passed"]]
        if not (unmet or judgement.success) and judgement.checks:
            return None  # only the answer is refused, and no step can mend that
        return Standing(
            judgement.passed, self.reader.read(unmet), len(checks) - len(unmet), len(judgement.warnings)
        )
