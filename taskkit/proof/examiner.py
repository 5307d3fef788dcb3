"""Which probes run on which seeds, and what a failure must survive before the task is blamed for it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from taskkit.phone.steps import InvalidStep
from taskkit.proof.case import Case
from taskkit.proof.counterexamples import documented, result_of, sample_of
from taskkit.proof.episode import open_episode
from taskkit.proof.findings import Finding, skipped
from taskkit.proof.instance import BrokenTask, Instance, blamed_on
from taskkit.proof.plan import ProofPlan
from taskkit.proof.probes import ON_EACH_SEED
from taskkit.proof.probes.determinism import FirstLook, ends_otherwise, look_first, probe_determinism
from taskkit.proof.recordings import key_of_solution
from taskkit.proof.rehearsal import NeedsPage, rehearse
from taskkit.proof.report import Instances, ProbeResult, TaskProof, Tried, verdict_of
from taskkit.proof.runs import follow
from taskkit.proof.seeds import Draws, choose_seeds
from taskkit.proof.solution import Solution, Unsolved, own_solution
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

THOROUGH_SEEDS = 2
EXPLORED_SOLUTIONS = 2
_SUSPECTS = 5
# How often these fail is worth knowing. For the others, one counterexample is enough.
_COUNTED = ("solution", "idle", "hint-answer")


async def _probe(name: str, case: Case) -> Finding:
    return await case.qualified(name, await ON_EACH_SEED[name](case))


class Examiner:
    """Fills `proof` as it goes, so that what was found before something breaks is kept."""

    def __init__(
        self, session: Session, task: TaskRef, plan: ProofPlan, solution: Solution | None, proof: TaskProof
    ) -> None:
        self._session = session
        self._task = task
        self._plan = plan
        self._supplied = solution
        self._proof = proof
        self._draws = Draws()
        self._tried = proof.tried = Tried()
        self._waivers: dict[str, str] = {}
        self._cases: list[Case] = []
        self._replayed: set[int] = set()
        self._failed: set[str] = set()
        self._trusts_snapshot = not plan.browser

    async def examine(self) -> None:
        self._waivers = self._read_waivers()
        wants_determinism = "determinism" in self._plan.probes and "determinism" not in self._waivers
        first = await look_first(self._session, self._task, self._plan) if wants_determinism else None
        choice = await choose_seeds(self._session, self._task, self._plan)
        self._draws = choice.draws
        try:
            for seed in choice.seeds:
                await self._examine_seed(seed, may_replay=seed not in choice.covering or self._replays_tell)
            await self._screen_other_values(choice.seeds)
        except BrokenTask:
            if first and self._cases:  # what one episode left behind may be why a later one broke
                await self._examine_determinism(first, may_replay=False)
            raise
        finally:
            self._count_instances()
        if first:
            await self._examine_determinism(first, may_replay=self._plan.browser)
        elif "determinism" in self._plan.probes:
            self._proof.probes.append(result_of("determinism", choice.seeds[0], self._waived("determinism")))

    @property
    def _replays_tell(self) -> bool:
        """One more replay can still cost the task its proof, or show how often its solution fails."""
        has_a_solution = any(case.solution for case in self._cases)
        return has_a_solution and ("solution" in self._failed or not self._failed)

    async def _examine_seed(self, seed: int, *, may_replay: bool = True) -> None:
        rehearsed = await self._rehearsed(seed)
        if not (rehearsed or may_replay):
            return
        twin = next((case for case in self._cases if rehearsed and rehearsed.is_same(case.instance)), None)
        if twin:
            self._repeat(twin.instance.seed, seed)
            return
        needs_phone = (
            self._plan.browser and may_replay and (rehearsed is None or self._solution_of(rehearsed))
        )
        case = (
            await self._case_with_a_run(seed)
            if needs_phone or not rehearsed
            else self._case(rehearsed, False)
        )
        if not self._cases and self._plan.browser:
            self._trusts_snapshot = (
                any(map(case.instance.is_same, self._draws.distinct)) and self._draws.on_snapshot
            )
        case.is_thorough = len(self._cases) < THOROUGH_SEEDS or not self._plan.browser
        case.is_novel = self._is_novel(case)
        self._cases.append(case)
        self._proof.samples.append(sample_of(case))
        if case.run and case.solution:
            self._proof.solution = case.solution.origin
        again: Case | None = None
        for name in self._plan.probes:
            if name not in ON_EACH_SEED or (name in self._failed and name not in _COUNTED):
                continue
            finding = self._waived(name) if name in self._waivers else await _probe(name, case)
            if finding.status == "failed" and name not in self._failed:
                again = again or await self._once_more(case)
                self._proof.probes.append(await self._confirmed(name, finding, case, again))
            elif may_replay or not case.solution or finding.status != "skipped":
                self._proof.probes.append(result_of(name, seed, finding))

    def _is_novel(self, case: Case) -> bool:
        explored = [each.solved for each in self._cases if each.is_novel and each.solved]
        if case.solved is None or len(explored) >= EXPLORED_SOLUTIONS:
            return False
        ids = {step.id for step in case.solved.steps}
        return not any(ids <= {step.id for step in run.steps} for run in explored)

    async def _screen_other_values(self, tried: Sequence[int]) -> None:
        """The judge must be able to pass for each value: on the snapshot, or else in a replay."""
        if not self._plan.widen or verdict_of(self._proof.probes) != "proven":
            return
        others = [each for each in self._draws.distinct if each.seed not in tried]
        unclear = {each.seed: None for each in others if not await self._passes_unreplayed(each)}
        needed = self._draws.with_other_values({each.seed for each in self._draws.distinct} - {*unclear})
        # Where the snapshot clears most instances, those that it does not are suspects, whatever they draw.
        suspects = [*unclear][:_SUSPECTS] if len(unclear) < len(others) else []
        for seed in dict.fromkeys([*suspects, *sorted(needed & {*unclear})]):
            case = await self._case_with_a_run(seed)
            if (finding := await _probe("solution", case)).status == "passed":
                continue
            if verdict_of(self._proof.probes) == "proven" or finding.status == "failed":
                await self._examine_seed(seed)
            else:
                self._proof.samples.append(sample_of(case))
                self._proof.probes.append(result_of("solution", seed, finding))
            # The solver takes up all the seeds that a derived solution misses at once.
            verdict = verdict_of(self._proof.probes)
            if verdict == "faulty" or (verdict == "unproven" and not case.is_derived):
                return

    async def _passes_unreplayed(self, instance: Instance) -> bool:
        self._session.report(None)
        return self._trusts_snapshot and (await self._case(instance, False).goal()).judgement.passed

    def _count_instances(self) -> None:
        looked_at = [case.instance for case in self._cases]
        if self._plan.widen:
            looked_at += [each for each in self._draws.distinct if not any(map(each.is_same, looked_at))]
        replayed = sum(each.seed in self._replayed for each in looked_at)
        self._proof.instances = Instances(replayed=replayed, screened=len(looked_at) - replayed)

    async def _rehearsed(self, seed: int) -> Instance | None:
        """The seed's instance, once the snapshot is known to give what the browser gives."""
        if not self._trusts_snapshot:
            return None
        try:
            return await rehearse(self._session, self._task, seed)
        except (BrokenTask, NeedsPage):
            if self._plan.browser:
                return None
            raise

    def _case(self, instance: Instance, browser: bool) -> Case:
        case = Case(
            instance,
            self._solution_of(instance),
            self._draws,
            browser=browser,
            keeps_runs=self._plan.keeps_runs,
        )
        case.lacks_data, case.tried = bool(self._proof.lacks_data), self._tried
        return case

    def _solution_of(self, instance: Instance) -> Solution | None:
        return self._supplied or own_solution(instance.task)

    async def _case_with_a_run(self, seed: int) -> Case:
        """From the record of an earlier replay, if there is one."""
        rehearsed = await self._rehearsed(seed) if self._plan.keeps_runs else None
        if rehearsed and (case := self._case(rehearsed, True)).solution:
            case.run = await case.recordings.of_solution(case.solution)
            if case.run:
                self._replayed.add(seed)
                await case.find_judged_traces()
                return case
        return await self._replayed_case(seed)

    async def _replayed_case(self, seed: int, *, is_late: bool = False) -> Case:
        async with open_episode(self._session, self._task, seed) as episode:
            if is_late:
                await episode.phone.hesitate()
            case = self._case(episode, True)
            if case.solution and set(self._plan.probes) != {"idle"}:
                try:
                    case.run = await follow(episode, case.solution)
                    self._replayed.add(seed)
                except (InvalidStep, Unsolved) as problem:
                    case.problem = problem
        if case.run and not is_late:
            case.recordings.keep(key_of_solution(), case.run)
        await case.find_judged_traces()
        return case

    async def _once_more(self, case: Case) -> Case:
        if not self._plan.browser:
            return case
        again = await self._replayed_case(case.instance.seed)
        again.is_thorough, again.is_novel, again.tried = case.is_thorough, case.is_novel, Tried()
        again.recordings.recalls = False
        return again

    async def _confirmed(self, name: str, finding: Finding, case: Case, again: Case) -> ProbeResult:
        """A failure counts if it happens in a second episode too."""
        second = finding if again is case else await _probe(name, again)
        if second.status == "failed":
            self._failed.add(name)
            return await documented(name, again.instance, second, browser=self._plan.browser)
        if not case.browser:  # the snapshot misled
            return result_of(name, case.instance.seed, second)
        result = result_of(
            name, case.instance.seed, skipped(f"flaky, failing once in two tries: {finding.reason}")
        )
        return result.model_copy(update={"flaky": True})

    def _repeat(self, earlier: int, seed: int) -> None:
        """This seed draws what an earlier one drew."""
        proof = self._proof
        proof.samples += [
            each.model_copy(update={"seed": seed}) for each in proof.samples if each.seed == earlier
        ]
        proof.probes += [
            ProbeResult(
                name=each.name,
                status=each.status,
                seed=seed,
                reason=each.reason,
                warning=each.warning,
                withholds_proof=each.withholds_proof,
            )
            for each in proof.probes
            if each.seed == earlier and (each.name in _COUNTED or each.name not in self._failed)
        ]

    async def _examine_determinism(self, first: FirstLook, *, may_replay: bool) -> None:
        case = self._cases[0]
        is_worth_a_replay = may_replay and (case.run or not first.seeds)
        replay = partial(self._replayed_case, case.instance.seed)
        late = again = await replay(is_late=True) if is_worth_a_replay else None
        if late and ends_otherwise(case, late):
            again = await replay()
        seed, finding = await probe_determinism(first, case, again, late)
        if finding.status != "failed":
            self._proof.probes.append(result_of("determinism", seed, finding))
            return
        about = next((each for each in self._cases if each.instance.seed == seed), case).instance
        try:
            result = await documented("determinism", about, finding, browser=self._plan.browser)
        except BrokenTask:
            result = result_of("determinism", seed, finding)
        self._proof.probes.append(result.model_copy(update={"seed": seed}))

    def _waived(self, name: str) -> Finding:
        return skipped(f"waived: {self._waivers[name]}")

    def _read_waivers(self) -> dict[str, str]:
        with blamed_on(self._session, self._task, "loading the task"):
            waivers = getattr(self._session.task_class(self._task), "waivers", None) or {}
        if isinstance(waivers, dict) and all(
            isinstance(why, str) and why.strip() for why in waivers.values()
        ):
            return waivers
        raise BrokenTask(
            "a waiver needs its reason",
            file=self._session.layout.relative(self._task.file),
            line=self._task.line,
            remedy='Write waivers = {"idle": "why this probe does not apply"}.',
        )
