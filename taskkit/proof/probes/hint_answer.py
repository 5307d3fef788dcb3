"""`hint-answer`: copying the example in a hint must fail."""

from __future__ import annotations

from taskkit.proof.case import Case
from taskkit.proof.findings import PASSED, Finding, skipped
from taskkit.proof.hints import copied_hint, hints_of
from taskkit.proof.instance import BrokenTask
from taskkit.proof.phrases import shown


async def probe_hint_answer(case: Case) -> Finding:
    if not any(hints_of(case.instance)):
        return skipped("the task gives no hint")
    try:
        leak = await copied_hint(case.instance, (await case.goal()).end)
    except BrokenTask as error:
        return skipped(f"the hint could not be tried: {error.message}")
    if leak is None:
        return PASSED
    reason = f"the hint {shown(leak.hint)} gives the answer away: the judge accepts {shown(leak.example)}"
    return Finding("failed", reason, exhibit=await case.with_answer(leak.answer))
