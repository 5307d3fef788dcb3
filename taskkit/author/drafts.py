"""From a spec to a file: write the class, prove it in staging, then publish or reject it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from taskkit.author.receipts import keep_receipt
from taskkit.author.report import NewTask
from taskkit.author.suite import Draft, Suite
from taskkit.program.codegen.offline_test import Example, judged_paths
from taskkit.program.codegen.spec import TaskSpec
from taskkit.proof.answers import as_reply, wrong_answers
from taskkit.proof.episode import open_episode
from taskkit.proof.plan import ProofPlan
from taskkit.proof.prove import prove
from taskkit.proof.report import TaskProof
from taskkit.proof.runs import follow
from taskkit.proof.solution import own_solution
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.session import Session


@dataclass(frozen=True)
class Order:
    """What the user asked of every task of this run."""

    suite: str
    seeds: Sequence[int]
    with_test: bool
    url: str | None


@dataclass(frozen=True)
class Tried:
    """A draft with its proof. Nothing is written yet."""

    spec: TaskSpec
    order: Order
    draft: Draft
    proof: TaskProof


async def build(session: Session, spec: TaskSpec, order: Order, actions: Sequence[str]) -> NewTask:
    return settle(session.layout, await try_out(session, spec, order), actions)


async def try_out(session: Session, spec: TaskSpec, order: Order) -> Tried:
    suite = Suite(session.layout, order.suite)
    draft = suite.draft(spec)
    session.report(f"proving {order.suite}.{spec.name}")
    with suite.staged(draft) as staged:
        proof = await prove(session, staged, ProofPlan(tuple(order.seeds)))
        if order.with_test and proof.verdict == "proven":
            draft = suite.with_test(draft, await example_of(session, staged, order.seeds[0], spec))
    return Tried(spec, order, draft, proof)


def settle(layout: Layout, tried: Tried, actions: Sequence[str]) -> NewTask:
    task = settle_draft(layout, tried.order, tried.draft, tried.proof, tried.spec.family)
    return task.model_copy(update={"actions": list(actions), "spec": as_json(tried.spec)})


def as_json(spec: TaskSpec) -> dict[str, Any]:
    return {"version": spec.version, **spec.model_dump(mode="json", exclude_defaults=True, by_alias=True)}


def settle_draft(layout: Layout, order: Order, draft: Draft, proof: TaskProof, family: str | None) -> NewTask:
    """Publish the draft, or keep it among the rejected."""
    suite = Suite(layout, order.suite)
    rejected = proof.verdict in ("faulty", "error")
    file = layout.relative(suite.reject(draft) if rejected else suite.publish(draft))
    if not rejected:
        keep_receipt(layout, family, draft.source, proof.model_copy(update={"file": file}))
    return NewTask(
        id=proof.id,
        file=file,
        family=family,
        actions=[],
        verdict=proof.verdict,
        rejected=rejected,
        reason=_reason(proof, file),
        test_file=layout.relative(suite.test_file(draft.name)) if draft.test else None,
        runner_command=None
        if rejected
        else conventions_of(layout).runner_command(suite.name, draft.name, order.url),
        probes=proof.probes,
        samples=proof.samples,
    )


def _reason(proof: TaskProof, file: str) -> str | None:
    """The proof's reason, pointing at where the draft now lies and not at the staging folder."""
    return proof.reason and proof.reason.replace(proof.file, file)


def declared_actions(layout: Layout, spec: TaskSpec) -> list[str]:
    apps = [app for app in map(layout.app, spec.apps) if app.declaration_path]
    declared = {action.id for app in apps for _, action in app.graph().actions()}
    steps = [step if isinstance(step, str) else step.id for path in spec.optimal_paths for step in path]
    return [step for step in dict.fromkeys(steps) if step in declared]


async def example_of(
    session: Session, task: TaskRef, seed: int, spec: TaskSpec | None, further: Sequence[str] = ()
) -> Example:
    """The judge reads the paths of its spec, if it has one, and the `further` ones."""
    async with open_episode(session, task, seed) as episode:
        solution = own_solution(episode.task)
        assert solution is not None
        outcome = await follow(episode, solution)
    paths = [*(judged_paths(spec, episode.params) if spec else ()), *further]
    route = outcome.final.route if spec is None or "route" in spec.criteria else {}
    example = Example(
        episode.params, episode.baseline.state, outcome.final.state, route, episode.task.apps, paths
    )
    if not outcome.entries:
        return example
    wrong = next(wrong_answers(outcome.entries, episode.fields))
    return replace(
        example,
        right_reply=f"The answer is {as_reply(outcome.entries)}.",
        wrong_reply=as_reply(wrong.entries),
    )
