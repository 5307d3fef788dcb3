"""Trying edits in rounds: one for each faulty task at a time, all proven together."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain

from taskkit.base.errors import TaskkitError
from taskkit.proof.batch.cache import ProofCache
from taskkit.proof.batch.job import Assignment
from taskkit.proof.batch.run import prove_all
from taskkit.proof.kept_solutions import kept_file
from taskkit.proof.plan import ProofPlan
from taskkit.proof.repair.diagnosis import diagnose
from taskkit.proof.repair.edits import Allow, Edit, RefuseExtras, ReplaceHint, SetSolution
from taskkit.proof.repair.patient import Patient
from taskkit.proof.repair.report import Repair, SharedRepair, Unmended
from taskkit.proof.repair.shadow import Shadow
from taskkit.proof.repair.users import Users
from taskkit.proof.report import TaskProof
from taskkit.proof.solver.job import with_solving
from taskkit.runtime.values import distinct
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.progress import Progress

RightRuns = set[tuple[str, int]]
"""By probe and seed."""

MAX_ROUNDS = 12
# They replay right runs.
_OF_RIGHT_RUNS = ("solution", "other-route", "other-day")
_GIVE_A_SOLUTION = "No fault is left. To prove the task, give it a `solution()` that looks and then acts."
_UNTRIED = "might refuse right runs of {}, which has no solution to try"


class Mender:
    def __init__(
        self, shadow: Shadow, pool: Pool, plan: ProofPlan, on_progress: Callable[[Progress], None] | None
    ) -> None:
        self._shadow = shadow
        self._pool = pool
        self._plan = plan
        self._on_progress = on_progress
        self.kept: list[Edit] = []
        self.shared: list[SharedRepair] = []
        self._ill: list[str] = []
        self._proofs: dict[str, TaskProof] = {}
        self._edits_of: defaultdict[str, list[Edit]] = defaultdict(list)
        self._refused: dict[str, str] = {}
        """Why, by the edit's `repr`."""
        self._setbacks: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        self._take([])

    def mend(self, ids: Sequence[str]) -> list[Repair]:
        first = self._first_proofs(ids)
        self._proofs, blind = dict(first), self._blind(first)
        ill = self._ill = waiting = [each for each in ids if first[each].verdict == "faulty" or each in blind]
        for _ in range(MAX_ROUNDS):
            if not (trials := self._next_edits(waiting, blind)):
                break
            blind = {}
            self._try(trials)
            waiting = [each for each in ill if self._proofs[each].verdict == "faulty" and each in trials]
        # A mended task may have a solution that only walks.
        solved = {each: self._proofs[each] for each in ill if self._proofs[each].solving}
        self._try(self._next_edits([], self._blind(solved)))
        return [self._repair(each, first[each]) for each in ill]

    def _take(self, edits: Sequence[Edit]) -> None:
        """Puts these into the copy, and reads its tasks anew."""
        self._shadow.take(edits)
        self._tasks = {task.id: task for task in Catalog(self._shadow.layout).tasks()}
        self._users = Users(self._shadow.layout, self._tasks.values())

    def _blind(self, proofs: dict[str, TaskProof]) -> dict[str, Edit]:
        """For each task whose own solution stops short or does not look, the one that was derived."""
        tasks, layout = self._tasks, self._shadow.layout
        return {
            own: SetSolution(layout.relative(tasks[own].file), tasks[own].name, proof.derived_path)
            for own, proof in proofs.items()
            if proof.derived_path and tasks[own].solutions and proof.verdict == "proven"
        }

    def _first_proofs(self, ids: Sequence[str]) -> dict[str, TaskProof]:
        """A kept solution spares the search. A task's own may have to give way to a derived one."""
        tasks, cache = self._tasks, ProofCache(self._pool.setup)
        plain = [Assignment(tasks[each], self._plan) for each in ids]
        chosen = [
            solving
            if own.task.solutions or not self._is_kept(own.task) or cache.get(cache.inputs_of(solving))
            else own
            for own, solving in zip(plain, self._solving(plain), strict=True)
        ]
        return self._proven_or_solved(chosen, ids)

    def _prove(self, ids: Iterable[str], plan: ProofPlan | None = None) -> dict[str, TaskProof]:
        tasks = self._tasks
        # An edit is made for the faulty tasks. The others that share it only have right runs to lose.
        right_runs = replace(self._plan, seeds=self._plan.seeds[:2], probes=_OF_RIGHT_RUNS, widen=False)
        plain = [
            Assignment(tasks[each], plan or (self._plan if each in self._ill else right_runs)) for each in ids
        ]
        # Steps that only meet the judge are never kept, so they have to be found again.
        chosen = [
            solving if own.task.id in self._ill and not self._has_a_solution(own.task) else own
            for own, solving in zip(plain, self._solving(plain), strict=True)
        ]
        return self._proven_or_solved(chosen, self._ill)

    def _proven_or_solved(
        self, assignments: Sequence[Assignment], ids: Collection[str]
    ) -> dict[str, TaskProof]:
        """A faulty task was solved on its first seeds alone. Once it is mended, the others count too."""
        proofs = self._carry_out(assignments)
        short = [
            each
            for each in assignments
            if each.task.id in ids and each.uses_kept and proofs[each.task.id].verdict == "unproven"
            # That is the fault of an allow-list that was narrowed, and no search mends it.
            if not (each.task.id in self._ill and proofs[each.task.id].has_fault("unclean"))
        ]
        return proofs | self._carry_out(self._solving(short))

    def _solving(self, assignments: Sequence[Assignment]) -> list[Assignment]:
        return with_solving(assignments, self._pool.setup, is_to_store=False)

    def _carry_out(self, assignments: Sequence[Assignment]) -> dict[str, TaskProof]:
        if not assignments:
            return {}
        with closing(
            prove_all(self._pool, assignments, use_cache=True, on_progress=self._on_progress)
        ) as done:
            return {proof.id: proof for _, proof in done}

    def _next_edits(self, ids: Sequence[str], blind: dict[str, Edit]) -> dict[str, list[tuple[str, Edit]]]:
        """For each task, an edit for each of its probes that has one which was not tried."""
        tasks, faulty = self._tasks, [each for each in ids if each not in blind]
        patients = [Patient(tasks[each], self._proofs[each], self._shadow.package) for each in faulty]
        trials = {own: [("solution", edit)] for own, edit in blind.items() if self._can_be_made(edit, [])}
        with self._pool.map(diagnose, patients) as outcomes:
            found = {faulty[outcome.index]: outcome.result for outcome in outcomes}
        offered_to = {own: [*chain(*each.values())] for own, each in found.items() if isinstance(each, dict)}
        for own, offered in sorted(found.items()):
            if isinstance(offered, TaskkitError):
                for probe in (each.name for each in self._proofs[own].probes if each.status == "failed"):
                    self._setbacks[own, probe].append(f"No edit could be sought: {offered.message}")
                continue
            for probe, edits in offered.items():
                chosen = [edit for each in trials.values() for _, edit in each]
                suiting = (e for e in edits if self._suits_its_users(e, offered_to))
                usable = (e for e in suiting if e in chosen or self._can_be_made(e, chosen))
                if edit := next(usable, None):
                    trials.setdefault(own, []).append((probe, edit))
                self._setbacks[own, probe] += [
                    self._refused[repr(e)] for e in edits if repr(e) in self._refused
                ]
        return trials

    def _suits_its_users(self, edit: Edit, offered_to: Mapping[str, Sequence[Edit]]) -> bool:
        """A shared allow-list is not worth a proof if another task that has it needs other entries."""
        if not edit.narrows_for_all:
            return True
        others = (offered_to.get(each, ()) for each in self._users.of(edit))
        return all(edit in own or not any(isinstance(each, Allow) for each in own) for own in others)

    def _can_be_made(self, edit: Edit, others: Sequence[Edit]) -> bool:
        if repr(edit) in self._refused or edit in self.kept:
            return False
        if edit.narrows_for_all and (untried := self._without_a_solution(edit)):
            self._refused[repr(edit)] = f"to {edit} {_UNTRIED.format(untried)}"
            return False
        try:
            same_file = [each for each in distinct([*self.kept, *others]) if each.file == edit.file]
            ast.parse(self._shadow.files_with([*same_file, edit])[edit.file])
        except (TaskkitError, SyntaxError) as error:
            self._refused[repr(edit)] = (
                f"{edit.file} could not be edited to {edit}: {getattr(error, 'message', error)}"
            )
            return False
        return True

    def _without_a_solution(self, edit: Edit) -> str | None:
        """One such user settles it, so no proof is spent on the edit."""
        users = (self._tasks[each] for each in self._users.of(edit))
        return next((each.id for each in users if not self._has_a_solution(each)), None)

    def _has_a_solution(self, task: TaskRef) -> bool:
        return bool(task.solutions) or self._is_kept(task)

    def _is_kept(self, task: TaskRef) -> bool:
        return kept_file(self._shadow.layout, task).is_file()

    def _try(self, trials: dict[str, list[tuple[str, Edit]]]) -> None:
        """Those that do not bear out are dropped, and the tasks that had them are proven with the rest."""
        edits = distinct([edit for own in trials.values() for _, edit in own])
        users = {repr(e): self._users.of(e) if e.is_shared else [] for e in edits}
        touched = {
            repr(e): sorted(
                {*users[repr(e)], *(own for own in trials if any(e == x for _, x in trials[own]))}
            )
            for e in edits
        }
        self._proofs |= self._prove(
            sorted({own for each in users.values() for own in each} - self._proofs.keys())
        )
        proofs: dict[str, TaskProof] = {}
        while edits:
            self._take([*self.kept, *edits])
            proofs |= self._prove(sorted({own for e in edits for own in touched[repr(e)]} - proofs.keys()))
            lost = self._lost_runs(edits, proofs)
            faults = {repr(e): self._fault_of(e, touched[repr(e)], trials, proofs, lost) for e in edits}
            faults |= self._unsafe([each for each in edits if not faults[repr(each)]], touched, proofs)
            if not any(faults.values()):
                self._keep(edits, touched, proofs)
                return
            blamed = _likeliest([each for each in edits if faults[repr(each)]], touched)
            self._refused |= {repr(each): f"to {each} {faults[repr(each)]}" for each in blamed}
            edits = [each for each in edits if each not in blamed]
            outdated = {own for each in blamed for own in touched[repr(each)]}
            proofs = {own: proof for own, proof in proofs.items() if own not in outdated}
        self._take(self.kept)

    def _lost_runs(self, edits: Sequence[Edit], proofs: Mapping[str, TaskProof]) -> dict[str, RightRuns]:
        """A proof stops once a task is faulty, so a later seed that fails is replayed without the edits."""
        lost = {own: _passed(self._proofs[own]) - _passed(proof) for own, proof in proofs.items()}
        missed = {own: _missed(proofs[own]) - _missed(self._proofs[own]) for own in proofs if not lost[own]}
        if any(missed.values()):
            self._take(self.kept)
            plan = replace(self._plan, probes=("solution",), widen=False)
            replays = [
                Assignment(self._tasks[own], replace(plan, seeds=tuple(sorted(seeds))))
                for own, seeds in missed.items()
                if seeds
            ]
            for own, proof in self._carry_out(replays).items():
                lost[own] = {(each.name, each.seed) for each in proof.probes if each.status == "passed"}
            self._take([*self.kept, *edits])
        return lost

    def _unsafe(
        self, edits: Sequence[Edit], touched: dict[str, list[str]], proofs: dict[str, TaskProof]
    ) -> dict[str, str]:
        """A narrower allow-list needs a right run on every instance: another branch may change other things.

        A proof stops replaying once a task is faulty, so the solution of such a task is replayed alone.
        """
        narrowed = {repr(e): touched[repr(e)] for e in edits if _allows_less(e)}
        doubted = sorted({own for ids in narrowed.values() for own in ids})
        doubted = [own for own in doubted if own not in self._ill or proofs[own].verdict != "proven"]
        unproven = {
            own: proofs[own] for own in doubted if own in self._ill and proofs[own].verdict == "unproven"
        }
        # `idle` tells whether steps that are derived now may be kept.
        only_solutions = replace(self._plan, probes=("solution", "idle"))
        replays = unproven | self._prove([own for own in doubted if own not in unproven], only_solutions)
        return {
            edit: f"might refuse right runs of {own}, whose solution does not pass on every seed"
            for edit, ids in narrowed.items()
            for own in ids
            if own in replays and not _passes_on_every_seed(replays[own])
        }

    def _fault_of(
        self,
        edit: Edit,
        ids: Collection[str],
        trials: dict[str, list[tuple[str, Edit]]],
        proofs: dict[str, TaskProof],
        lost: Mapping[str, RightRuns],
    ) -> str | None:
        for own in ids:
            before, after = self._proofs[own], proofs[own]
            if after.error and not before.error:
                return f"breaks {own}: {after.error}"
            if edit.narrows_for_all and not _passed(after):
                return _UNTRIED.format(own)
            # With a stale step, the right runs were a derived solution's.
            if lost[own] and not edit.renames_steps:
                probe, seed = min(lost[own])
                return f"loses a right run of {own}: {probe} on seed {seed}"
        aims = [(own, probe) for own in ids for probe, each in trials.get(own, ()) if each == edit]
        if all(_findings(self._proofs[own], probe) & _findings(proofs[own], probe) for own, probe in aims):
            return "leaves the finding"
        return None

    def _keep(
        self, edits: Sequence[Edit], touched: dict[str, list[str]], proofs: dict[str, TaskProof]
    ) -> None:
        self.kept += edits
        for own, proof in proofs.items():
            path = (proof if proof.solving else self._proofs[own]).derived_path
            self._proofs[own] = proof.model_copy(update={"derived_path": path})
        for edit in edits:
            ids = touched[repr(edit)]
            for own in ids:
                self._edits_of[own].append(edit)
            if edit.is_shared:
                unsolved = [own for own in ids if not _passed(proofs[own])]
                self.shared.append(
                    SharedRepair(edit=str(edit), file=edit.file, tasks=ids, not_replayed=unsolved)
                )

    def _repair(self, own: str, first: TaskProof) -> Repair:
        proof, left = self._proofs[own], dict[str, Unmended]()
        for result in (each for each in proof.probes if each.status == "failed" and each.name not in left):
            finding, _, remedy = (result.reason or "").partition("\n")
            place = (
                f"{result.cause.name} in {result.cause.file}:{result.cause.line}"
                if result.cause
                else proof.file
            )
            tried = [
                f"An edit {each}." if each.startswith("to ") else f"{each}."
                for each in dict.fromkeys(self._setbacks[own, result.name])
            ]
            left[result.name] = Unmended(
                probe=result.name,
                finding=finding,
                remedy=" ".join([remedy, f"Edit {place}.", *tried]).strip(),
            )
        if proof.verdict == "unproven":
            probe = next((each.name for each in proof.probes if each.withholds_proof), "solution")
            left[probe] = Unmended(probe=probe, finding=_why_unproven(proof), remedy=_GIVE_A_SOLUTION)
        edits = [*map(str, self._edits_of[own])]
        before = "unproven" if first.verdict == "proven" else first.verdict
        return Repair(id=own, before=before, after=proof.verdict, edits=edits, left=[*left.values()])


def _allows_less(edit: Edit) -> bool:
    return isinstance(edit, RefuseExtras) or (isinstance(edit, Allow) and bool(edit.old))


def _likeliest(suspects: Sequence[Edit], touched: Mapping[str, Sequence[str]]) -> list[Edit]:
    """Of the edits that touch one task, an allow-list is blamed first, then shared code, and a hint last."""

    def suspicion(edit: Edit) -> tuple[bool, bool, bool]:
        return isinstance(edit, Allow), edit.is_shared, not isinstance(edit, ReplaceHint)

    def beside(edit: Edit) -> Iterator[Edit]:
        return (each for each in suspects if {*touched[repr(each)]} & {*touched[repr(edit)]})

    return [each for each in suspects if all(suspicion(each) >= suspicion(own) for own in beside(each))]


def _passed(proof: TaskProof) -> RightRuns:
    """The seeds that a proof tries differ with the task, so only its first ones are compared."""
    seeds = [each.seed for each in proof.samples[:2]]
    return {
        (p.name, p.seed)
        for p in proof.probes
        if p.name in _OF_RIGHT_RUNS and p.status == "passed" and p.seed in seeds
    }


def _missed(proof: TaskProof) -> set[int]:
    """The seeds on which the solution was tried, and did not pass."""
    return {each.seed for each in proof.probes if each.name == "solution" and each.status != "passed"}


def _why_unproven(proof: TaskProof) -> str:
    """The search has the last word on a seed."""
    unsolved = (p.reason for p in proof.probes if p.name == "solution" and p.status != "passed" and p.reason)
    return next(
        (each.splitlines()[-1] for each in unsolved), (proof.unseen_evidence or "").partition("\n")[0]
    )


def _passes_on_every_seed(proof: TaskProof) -> bool:
    return {each.status for each in proof.probes if each.name == "solution"} == {"passed"}


def _findings(proof: TaskProof, probe: str) -> set[str]:
    """A probe may go on to another finding, which is then the next round's."""
    failed = (each for each in proof.probes if each.name == probe and each.status == "failed")
    return {(each.reason or "").partition("\n")[0] for each in failed}
