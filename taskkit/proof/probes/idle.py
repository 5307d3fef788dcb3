"""`idle`: an agent that does nothing must fail."""

from __future__ import annotations

from taskkit.proof.case import Case
from taskkit.proof.findings import Exhibit, Finding
from taskkit.proof.phrases import checks_in_words, listed


async def probe_idle(case: Case) -> Finding:
    start = case.instance.baseline
    judgement = await case.instance.judge(start)
    if judgement.success:
        checks = checks_in_words(judgement.checks) or "it has no check"
        return Finding("failed", f"an agent that does nothing passes: {checks}", exhibit=Exhibit(start))
    case.tried.wrong_refused += 1
    holding = listed(str(check.get("field")) for check in judgement.checks if check["passed"])
    warning = f"doing nothing earns {judgement.progress:.0%}: {holding}" if holding else None
    return Finding("passed", warning=warning)
