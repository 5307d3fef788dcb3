"""`budget`: the solution must fit into the actions that an agent is allowed."""

from __future__ import annotations

from taskkit.base.levels import BUDGETS
from taskkit.proof.case import Case
from taskkit.proof.findings import PASSED, Exhibit, Finding, skipped
from taskkit.sdk.episode import budget

RL_SHEET_STEPS = 10


async def probe_budget(case: Case) -> Finding:
    if case.solved is None:
        return skipped(case.why_unsolved)
    task = case.instance.task
    run = min([case.solved, *case.other_solutions], key=lambda each: each.agent_actions)
    # An episode succeeds only if the agent says that it is done; without a sheet, answering is one more.
    needed = run.agent_actions + 1 + bool(run.entries and not run.sheet)
    needs = f"the solution needs {needed} actions, with the closing COMPLETE"
    if needed > budget(task):
        reason = f"{needs}, and the task allows {budget(task)}"
        if case.is_derived:
            return skipped("a derived solution need not be the shortest", reason)
        return Finding("failed", f"{reason}. Raise difficulty or max_steps", exhibit=Exhibit.of(run))
    in_training = BUDGETS[task.difficulty] + (RL_SHEET_STEPS if case.instance.fields else 0)
    if needed > in_training:
        return Finding(
            "passed", warning=f"{needs}; MobileGym's RL flow, which ignores max_steps, allows {in_training}"
        )
    return PASSED
