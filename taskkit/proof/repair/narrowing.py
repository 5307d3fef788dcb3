"""The edits against harm that an allow-list excuses. Each is first tried on runs that are at hand."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.repair.allow_lists import (
    as_written,
    entries_for,
    excused_by,
    inner_quotas_first,
    known_companions,
    without_outer_quotas,
)
from taskkit.proof.repair.edits import Allow, AllowInConstant, Decorate, Edit, RefuseExtras, RefuseRepeats
from taskkit.proof.repair.patient import Patient, own_judge, source_of
from taskkit.proof.report import ProbeResult
from taskkit.proof.runs import Run, judgement_of
from taskkit.sdk.roots import of_expected_change


@dataclass(frozen=True)
class Narrowing:
    patient: Patient
    instance: Instance
    result: ProbeResult
    right: Sequence[Run]
    are_all: bool
    """The right runs draw every value of every parameter."""
    wrong: Run | None
    """The counterexample."""

    async def edits(self) -> list[Edit]:
        """Those that lose no right run. The ones that refuse the wrong run come first."""
        passing, refusing, others = [each for each in self.right if each.passed], [], []
        for edit in self._candidates():
            if all([await _passes(run, edit) for run in passing]):
                if not (self.wrong and await _passes(self.wrong, edit)):
                    refusing.append(edit)
                elif isinstance(edit, Allow):
                    others.append(edit)
        return [*refusing, *others]

    def _candidates(self) -> Iterator[Allow | Decorate]:
        entries, judge = self._lax_entries(), own_judge(self.instance.task)
        for lax, old in entries.items() if self.right else ():
            yield from self._narrower_lists(old, lax)
        if judge and self.result.fault == "repeat":
            yield RefuseRepeats(self.patient.proof.file, judge, self.patient.package)
        for home in dict.fromkeys(re.split(r"\[|\.\*", each)[0] for each in entries):
            traces = [each.rpartition(".")[2] for each in known_companions(self.instance, [], home)]
            if judge:
                yield RefuseExtras(self.patient.proof.file, judge, self.patient.package, (home, *traces))

    def _lax_entries(self) -> dict[str, str]:
        """Those that excuse the harm, from the root, each with the way in which it is written."""
        task, example = self.instance.task, self.result.counterexample
        rooted = {of_expected_change(each.format(**task.params), task.apps): each for each in self._whole}
        rooted |= {of_expected_change(each, task.apps): each for each in _entries_of_the_method(task)}
        if named := self.result.lax_path:
            return {named: rooted[named]} if named in rooted else {}
        further = [each.path for each in example.diff] if example else []
        # A run that does a deed twice differs from a right one only in what that deed adds.
        usual = {each.path for run in self.right for each in run.episode.changes(run.end)}
        further = [each for each in further if each not in usual] or further
        return {
            lax: old
            for path in further[::-1]
            for lax, old in rooted.items()
            if path.startswith((f"{lax}[", f"{lax}."))
        }

    @property
    def _whole(self) -> list[str]:
        return [*map(str, self.instance.task.expected_changes or ())]

    def _narrower_lists(self, old: str, lax: str) -> Iterator[Allow]:
        """`old` is the entry as it is written, and `lax` the same from the root."""
        task = self.instance.task
        changed = [(run.episode, excused_by(lax, run.episode.changes(run.end))) for run in self.right]
        new = entries_for(changed, are_all=self.are_all)
        new += known_companions(self.instance, changed[0][1], lax)
        new = [_like(old, lax, each, task.apps) for each in dict.fromkeys(new) if each.startswith(lax)]
        new = inner_quotas_first(new)
        if {old, f"{old}.*", f"{old}[*]"} & {*new}:  # that would allow as much
            return
        shared = None
        if (cause := self.result.cause) and cause.kind == "constant":
            shared = (cause.name, [*getattr(sys.modules[type(task).__module__], cause.name, ())])
        for own in dict.fromkeys(map(tuple, (without_outer_quotas(new), new))):
            if cause and shared:
                yield AllowInConstant(cause.file, cause.name, old, own, shared[1])
            yield Allow(*self.patient.place, old, own, self._whole, shared or _constant_with(task, old))


async def _passes(run: Run, edit: Allow | Decorate) -> bool:
    try:
        return (
            await judgement_of(run, run.episode.with_methods(edit.methods(type(run.episode.task))))
        ).passed
    except BrokenTask:
        return False


def _entries_of_the_method(task: Any) -> Iterator[str]:
    """The texts in the task's own `get_expected_changes`, and in the constants that it names."""
    if method := vars(type(task)).get("get_expected_changes"):
        code = method.__code__
        for own in [*code.co_consts, *map(method.__globals__.get, code.co_names)]:
            texts = own if isinstance(own, list | tuple) else [own]
            yield from (each for each in texts if isinstance(each, str) and each != method.__doc__)


def _constant_with(task: Any, entry: str) -> tuple[str, Sequence[str]] | None:
    source, held = source_of(task), vars(sys.modules[type(task).__module__]).items()
    lists = ((name, own) for name, own in held if name.isupper() and isinstance(own, list | tuple))
    return next(((name, [*own]) for name, own in lists if entry in own and name in source), None)


def _like(old: str, lax: str, path: str, apps: Sequence[str]) -> str:
    """A path within `lax`, begun as `old` writes that."""
    own = old + path.removeprefix(lax)
    return own if of_expected_change(own, apps) == path else as_written(path, apps)
