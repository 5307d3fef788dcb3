"""What a worker does for one task under `--solve`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.base.resources import bundled
from taskkit.phone.bridge import PhoneError
from taskkit.phone.steps import InvalidStep
from taskkit.proof.batch.job import Assignment
from taskkit.proof.counterexamples import documented
from taskkit.proof.episode import open_episode
from taskkit.proof.instance import BrokenTask, blamed_on
from taskkit.proof.kept_solutions import keep
from taskkit.proof.prove import prove
from taskkit.proof.report import Solving, TaskProof, verdict_of
from taskkit.proof.runs import follow
from taskkit.proof.seeds import choose_seeds
from taskkit.proof.solution import Solution, Unsolved, own_solution
from taskkit.proof.solver.crawled import crawl_digests
from taskkit.proof.solver.derivation import Derivation
from taskkit.workspace.pool.work import WorkerSetup
from taskkit.workspace.session import Session

# A path that is stored will meet seeds that this run did not try.
INSTANCES_BEFORE_STORING = 5
_MOST_FURTHER_PROOFS = 3
_MOST_SEEDS = 64


@dataclass(frozen=True)
class SolvingAssignment(Assignment):
    crawls: str = ""
    """A digest of the cached crawls of its apps."""
    is_to_store: bool = False

    uses_kept: ClassVar[bool] = False

    def key_parts(self) -> list[str]:
        words = read_text(bundled("generators") / "solving.toml")
        return [*super().key_parts(), "solve", words, self.crawls, str(self.is_to_store)]

    async def carry_out(self, session: Session) -> TaskProof:
        written = self.written_solution(session)
        try:
            given = written or self._own(session)
            derivation = await self._derive(session, given)
        except BrokenTask:  # the proof will say why
            derivation = None
        if derivation is None:
            proof = await prove(session, self.task, self.plan, written)
            if not (proof.verdict == "unproven" and proof.unseen_evidence):
                return proof
            derivation = await self._derive(session, given, is_blind=True)
            assert derivation is not None
        if derivation.solved or derivation.blind:
            proof = await self._proof_of(session, derivation, written, has_another=bool(given))
            proof.derived_path = derivation.path
        else:
            proof = await prove(session, self.task, self.plan, written)
        proof.solving = Solving(seeds=derivation.seeds, trials=derivation.trials)
        # Where doing nothing passes, or doing it to every record, the steps found are not the task's.
        is_sound = not any(each.name == "idle" and each.status == "failed" for each in proof.probes)
        # With a kept solution the next proof would miss what only the search comes upon.
        is_sound &= not derivation.findings
        if proof.has_fault("sweep"):
            is_sound, proof.derived_path = False, None
        if derivation.solved and is_sound and (file := keep(session.layout, self.task, derivation.lines())):
            proof.solving.kept_in = session.layout.relative(file)
        for name, found in derivation.findings.items():
            if name in self.plan.probes:
                proof.probes.append(await documented(name, *found, browser=True))
        _explain(proof, derivation)
        if self.is_to_store and proof.derived_path:
            proof.solving.not_stored = await self._why_not_to_store(session, derivation, given)
        return proof

    async def _proof_of(
        self, session: Session, derivation: Derivation, written: Solution | None, *, has_another: bool
    ) -> TaskProof:
        """What serves the first seeds mostly serves all, so further ones are solved only if it does not."""
        proof = await self.proof_by(session, derivation.solution, written, has_another=has_another)
        for _ in range(_MOST_FURTHER_PROOFS):
            if proof.verdict != "unproven" or not await _is_bettered(derivation, proof):
                break
            proof = await self.proof_by(session, derivation.solution, written, has_another=has_another)
        derivation.count_as_solved(
            p.seed for p in proof.probes if (p.name, p.status) == ("solution", "passed")
        )
        return proof

    def _own(self, session: Session) -> Solution | None:
        with blamed_on(session, self.task, "loading the task"):
            task_class = session.task_class(self.task)
            return own_solution(session.adapter.instantiate(task_class, self.task.suite, 0, {}))

    async def _derive(
        self, session: Session, given: Solution | None, *, is_blind: bool = False
    ) -> Derivation | None:
        """None if the task needs no other solution."""
        if (
            given
            and not is_blind
            and await self._serves(session, given, (await choose_seeds(session, self.task, self.plan)).seeds)
        ):
            return None
        derivation = Derivation(session, self.task, given.paths if given else ())
        await derivation.solve(self.plan.seeds)
        with suppress(PhoneError):
            await derivation.unify()
        return derivation

    async def _serves(self, session: Session, solution: Solution, seeds: Sequence[int]) -> bool:
        try:
            for seed in seeds:
                async with open_episode(session, self.task, seed) as episode:
                    if not (await follow(episode, solution)).passed:
                        return False
        except PhoneError:
            await session.discard_phone()
            return False
        except (InvalidStep, Unsolved, TaskkitError):
            return False
        return True

    async def _why_not_to_store(
        self, session: Session, derivation: Derivation, given: Solution | None
    ) -> str | None:
        if given and given.generator and given.origin == "own":
            return "its solution() method comes before optimal_paths; mend or remove that"
        others = (await choose_seeds(session, self.task, replace(self.plan, widen=False))).draws.distinct
        seeds = [each.seed for each in others[:INSTANCES_BEFORE_STORING] if each.seed not in derivation.seeds]
        if await self._serves(session, derivation.solution, seeds):
            return None
        return "the path does not serve every seed; run again with more --seeds"


async def _is_bettered(derivation: Derivation, proof: TaskProof) -> bool:
    """Solves the seeds that the solution missed, or on which it did not look."""
    if not derivation.solved:
        return False
    blind = {each.seed for each in proof.probes if each.withholds_proof}
    missed = {each.seed for each in proof.probes if each.name == "solution" and each.status != "passed"}
    before = [*derivation.solved]
    await derivation.solve(sorted(blind | missed)[: max(_MOST_SEEDS - len(before), 0)])
    with suppress(PhoneError):
        sees_more = bool(blind) and await derivation.look_further(blind)
        if derivation.solved != before and (missed or sees_more):
            await derivation.unify()
            return True
    return False


def with_solving(
    assignments: Sequence[Assignment], setup: WorkerSetup, *, is_to_store: bool
) -> list[Assignment]:
    crawls = crawl_digests(setup.layout, setup.url)
    return [
        SolvingAssignment(
            **vars(each),
            crawls=" ".join(crawls.get(app, "") for app in each.task.apps or sorted(crawls)),
            is_to_store=is_to_store,
        )
        for each in assignments
    ]


def _explain(proof: TaskProof, derivation: Derivation) -> None:
    for probe in proof.probes:
        setback = derivation.setbacks.get(probe.seed)
        if setback and probe.name == "solution" and probe.status != "failed":
            before = "" if derivation.solved or derivation.blind else f"{probe.reason}\n"
            probe.status = "skipped"
            probe.reason = f"{before}--solve found no solution for seed {probe.seed}: {setback}"
    proof.verdict = proof.verdict if proof.verdict == "error" else verdict_of(proof.probes)
