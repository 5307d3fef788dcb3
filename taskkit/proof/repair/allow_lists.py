"""The entries of an allow-list that cover what a task's right runs change, and little else."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.world import fields_of
from taskkit.base.templates import escape, placeholder
from taskkit.proof.effects import creates_a_record, names_an_id
from taskkit.proof.instance import Instance
from taskkit.proof.solver.chores import path_in
from taskkit.proof.solver.models import models_for
from taskkit.runtime.steps import QUOTA
from taskkit.sdk.roots import of_expected_change
from taskkit.state.allow import unexcused
from taskkit.state.diff import Change, Step
from taskkit.state.edits import locate, scalars, value_at
from taskkit.state.paths import Added, Filter, Index, Key, Segment, render

Changed = Sequence[tuple[Instance, Sequence[Change]]]
"""What a right run changed, on each of some instances."""


def entries_for(runs: Changed, *, are_all: bool) -> list[str]:
    """From the root. A record goes by the parameter that names it, by an id that is fixed, or by `*`.

    An id counts as fixed only if the runs `are_all` that the parameters lead to, and each of them has it.
    """
    each_run = [_entries(instance, changes) for instance, changes in runs]
    quotas, entries = Counter[str](), dict[str, None]()
    for own in each_run:
        counts = Counter[str]()
        for entry, count in own.items():
            is_fixed = are_all and all(entry in other for other in each_run)
            counts[entry.by_ids if is_fixed else entry.for_any] += count
        for path, count in counts.items():
            if path.endswith("[+]"):
                quotas[path[:-3]] = max(quotas[path[:-3]], count)
            else:
                entries[path] = None
    return [*entries, *(f"{home}[+{count}]" for home, count in quotas.items())]


def known_companions(instance: Instance, changes: Sequence[Change], within: str) -> Iterator[str]:
    """What the models say that the same deeds, and looking, may change there too, such as a new chat."""
    shapes = {shape_of(render(each.segments[:-1])) for each in changes}
    for model in models_for(instance):
        own = [each for each in model.operations if each.effects and shape_of(each.effects[0].path) in shapes]
        made = (
            f"{e.path}[+1]" for each in own for e in each.effects if e.kind == "ensure" and "{" not in e.path
        )
        paths = [*made, *(each for each in model.traces.looking if instance.is_trace(each))]
        yield from (each for each in paths if f"{each}.".startswith((f"{within}.", f"{within}[")))


def inner_quotas_first(entries: Sequence[str]) -> list[str]:
    """MobileGym counts a new item against the first quota that it lies under."""
    return sorted(entries, key=lambda each: -len(each) if QUOTA.fullmatch(each) else -math.inf)


def without_outer_quotas(entries: Sequence[str]) -> list[str]:
    """An entry that names a chat also lets that chat be new, and `chats[+1]` would let in another."""
    named = [each.partition("[")[0] for each in entries if re.match(r"[^\[]*\[[\w.]+=", each)]
    return [each for each in entries if (own[1] if (own := QUOTA.fullmatch(each)) else each) not in named]


def as_written(path: str, apps: Sequence[str]) -> str:
    """Without its app where that reads the same: `notes.x` in the app `notes` would be taken for `x`."""
    forms = (path.removeprefix(f"apps.{apps[0]}."), path.removeprefix("apps."), path)
    return next(each for each in forms if of_expected_change(each, apps) == path)


def excused_by(entry: str, changes: Sequence[Change]) -> list[Change]:
    return [each for each in changes if not unexcused([each], [entry])]


class _Entry(NamedTuple):
    by_ids: str
    for_any: str
    """With a wildcard in the place of each id."""


def _entries(instance: Instance, changes: Sequence[Change]) -> Counter[_Entry]:
    entries = Counter[_Entry]()
    fresh = _ids_in([each.after for each in changes])

    @cache
    def ids_within(section: tuple[Segment, ...]) -> set[str]:
        """Elsewhere an app's name may be an id, as in the launcher."""
        state = instance.baseline.state
        return fresh | _ids_in(value_at(state, locate(state, section) or ()))

    for change in changes:
        root = 2 if change.path.startswith(("apps.", "os.")) else 0
        ids = ids_within(change.segments[:root])
        is_new = creates_a_record(change) and isinstance(change.segments[-1], Filter | Index)
        # A record's first item comes with its list, which another record has already.
        is_first = (
            change.before is None and isinstance(change.after, list) and _is_by_id(change.steps[-1], ids)
        )
        steps = change.steps[: -1 if is_new else None]
        # A move changes all that tells where a file is.
        steps = steps[: next((at + 1 for at, each in enumerate(steps) if _path_of(each)), None)]
        parts = [_part(step, {}, ()) for step in steps[:root]]
        parts += [_part(step, instance.params, ids) for step in steps[root:]]
        paths = ("".join(own).lstrip(".") + "[+]" * (is_new or is_first) for own in zip(*parts, strict=True))
        entries[_Entry(*paths)] += len(change.after) if is_first else 1
    return entries


def _part(step: Step, params: Mapping[str, Any], ids: Collection[str]) -> _Entry:
    segment, written = step.segment, escape(render([step.segment]))
    if isinstance(segment, Filter | Index):
        named = _naming(_record_of(step), params)
        if path := _path_of(step):
            written = escape(render([Filter("path", path)]))
        return _Entry(named or written, named or "[*]")
    if not isinstance(segment, Key):  # a plain value that joins a list or leaves it
        named = _parameter(getattr(segment, "value", ""), params)
        unnamed = "[+]" if isinstance(segment, Added) else ""
        return _Entry(*[render([segment])[:3] + named + "]" if named else unnamed] * 2)
    named = _parameter(segment.name, params)
    return _Entry(f".{named or written}", f".{named or ('*' if _is_by_id(step, ids) else written)}")


def _record_of(step: Step) -> Any:
    is_listed = isinstance(step.segment, Filter | Index) and step.old_position is not None
    return step.before[step.old_position] if is_listed else None


def _path_of(step: Step) -> str | None:
    """A file that set-up writes gets another id in each run."""
    return path_in(_record_of(step))


def _is_by_id(step: Step, ids: Collection[str]) -> bool:
    """A field may be called like some record's id, but then most fields beside it are not."""
    before, after = (own if isinstance(own, dict) else {} for own in (step.before, step.after))
    name, keys = getattr(step.segment, "name", None), {*before, *after}
    return (name in ids or name not in before) and 2 * sum(each in ids for each in keys) > len(keys)


def _ids_in(node: Any) -> set[str]:
    return {str(value) for address, value in scalars(node) if names_an_id(address[-1:])}


def _naming(record: Any, params: Mapping[str, Any]) -> str | None:
    fields = fields_of(record, depth=2) if isinstance(record, dict) else ()
    named = ((key, _parameter(value, params)) for key, value in fields if isinstance(value, str))
    return next((f"[{key}={own}]" for key, own in named if own), None)


def _parameter(value: object, params: Mapping[str, Any]) -> str | None:
    return next(
        (placeholder(name) for name, own in params.items() if own == value and len(str(own)) > 1), None
    )
