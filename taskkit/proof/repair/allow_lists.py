"""The entries of an allow-list that cover what a task's right runs change, and little else."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.world import fields_of
from taskkit.base.templates import escape, placeholder
from taskkit.proof.effects import creates_a_record
from taskkit.proof.instance import Instance
from taskkit.proof.solver.models import models_for
from taskkit.runtime.steps import QUOTA
from taskkit.state.allow import unexcused
from taskkit.state.diff import Change
from taskkit.state.paths import Filter, Index, Key, render

Changed = Sequence[tuple[Instance, Sequence[Change]]]
"""What a right run changed, on each of some instances."""


def entries_for(runs: Changed) -> list[str]:
    """From the root. A record goes by the parameter that names it, by an id that is fixed, or by `*`."""
    each_run = [_entries(instance, changes) for instance, changes in runs]
    is_varied = len({instance.instruction for instance, _ in runs}) > 1
    quotas, entries = Counter[str](), dict[str, None]()
    for own in each_run:
        for entry, count in own.items():
            if not (is_varied and all(entry in other for other in each_run)) and len(runs) > 1:
                entry = re.sub(r"\[\w+=[^{\]]*](?=.)" if is_varied else "$^", "[*]", entry)
                entry = _with_any_key(
                    entry, [each for other in each_run if other is not own for each in other]
                )
            if entry.endswith("[+]"):
                quotas[entry[:-3]] = max(quotas[entry[:-3]], count)
            else:
                entries[entry] = None
    return [*entries, *(f"{home}[+{count}]" for home, count in quotas.items())]


def _with_any_key(entry: str, others: Sequence[str]) -> str:
    """Records that are kept by id give each instance another key, and further instances have further ones."""
    own = re.split(r"(?=[.\[])", entry)
    for other in (re.split(r"(?=[.\[])", each) for each in others):
        differing = [at for at, pair in enumerate(zip(own, other, strict=False)) if pair[0] != pair[1]]
        at = differing[0] if len(own) == len(other) and len(differing) == 1 else len(own)
        if at + 1 < len(own) and own[at].startswith("."):
            return "".join([*own[:at], ".*", *own[at + 1 :]])
    return entry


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


def excused_by(entry: str, changes: Sequence[Change]) -> list[Change]:
    return [each for each in changes if not unexcused([each], [entry])]


def _entries(instance: Instance, changes: Sequence[Change]) -> Counter[str]:
    entries = Counter[str]()
    for change in changes:
        is_new = creates_a_record(change) and isinstance(change.segments[-1], Filter | Index)
        parts = []
        for step in change.steps[: -1 if is_new else None]:
            if isinstance(step.segment, Filter | Index):
                record = step.before[step.old_position] if step.old_position is not None else None
                parts.append(_naming(record, instance.params) or escape(render([step.segment])))
            elif isinstance(step.segment, Key) and step.segment.name != "_order":
                parts.append(
                    "." + (_parameter(step.segment.name, instance.params) or escape(render([step.segment])))
                )
            elif not isinstance(step.segment, Key):  # a plain value that joins a list or leaves it
                own = _parameter(getattr(step.segment, "value", ""), instance.params)
                parts += [render([step.segment])[:3] + own + "]"] if own else []
            else:
                parts.append("._order")
        entries["".join(parts).lstrip(".") + "[+]" * is_new] += 1
    return entries


def _naming(record: Any, params: Mapping[str, Any]) -> str | None:
    fields = fields_of(record, depth=2) if isinstance(record, dict) else ()
    named = ((key, _parameter(value, params)) for key, value in fields if isinstance(value, str))
    return next((f"[{key}={own}]" for key, own in named if own), None)


def _parameter(value: object, params: Mapping[str, Any]) -> str | None:
    return next(
        (placeholder(name) for name, own in params.items() if own == value and len(str(own)) > 1), None
    )
