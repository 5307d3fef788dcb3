"""The allow-list of a program: what each call changed in its replays, for whichever record it is given."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from taskkit.appmodel.allow_list import search_traces
from taskkit.appmodel.calls import names_in
from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.traces import POINTER_WORDS, is_trace
from taskkit.base.names import words
from taskkit.base.templates import escape, placeholder
from taskkit.program.schema import AppSchema
from taskkit.program.tree import Call
from taskkit.runtime.places import key_of
from taskkit.runtime.steps import QUOTA, counted
from taskkit.state.diff import Change
from taskkit.state.paths import Added, Filter, Index, Key, Removed, Segment, render

ANY = "*"


@dataclass(frozen=True)
class Turn:
    """One time that a call was made."""

    call: Call
    ids: Mapping[str, str]
    """The argument that each id belongs to."""
    changes: list[Change]


def allowed_by(turns: Sequence[Turn]) -> list[str]:
    """Of one call: the most that it added to each list, and each place that it changed."""
    quotas: Counter[str] = Counter()
    paths: dict[str, None] = {}
    removed: defaultdict[str, list[set[str]]] = defaultdict(list)
    for turn in turns:
        added: Counter[str] = Counter()
        gone: defaultdict[str, set[str]] = defaultdict(set)
        made = _ids_of_new_records(turn.changes) - turn.ids.keys()
        for change in turn.changes:
            path, kind = _generalised(change, turn.ids, made)
            if kind == "new":
                added[path] += 1
            elif kind == "another":
                gone[path].add(path + escape(render(change.segments[-1:])))
            else:
                paths[path] = None
        quotas |= added
        for path, members in gone.items():
            removed[path].append(members)
    paths |= dict.fromkeys(_known_changes(turns[0].call))
    for path, seen in removed.items():
        is_fixed = len(seen) == len(turns) and all(each == seen[0] for each in seen) and not is_trace(path)
        paths |= dict.fromkeys(sorted(seen[0]) if is_fixed else [path])
    for path in quotas:
        quotas[path] = max(quotas[path], *_known_quotas(turns[0].call, path))
    allowed = [*paths, *counted(quotas)]
    return [each for each in allowed if not any(each.startswith((f"{p}.", f"{p}[")) for p in paths)]


def traces_of(apps: Iterable[AppSchema], visits: Sequence[Turn]) -> list[str]:
    """What only looking for a record changes, on any: an agent may look in more places than the solution."""
    paths = [
        path for app in apps for path in (*search_traces(app.pristine.state, app.id), *_known_traces(app))
    ]
    for change in (change for turn in visits for change in turn.changes):
        path, kind = _generalised(change, {})
        paths.append(f"{path}[+1]" if kind == "new" and isinstance(change.segments[-1], Filter) else path)
    return list(dict.fromkeys(paths))


def _known_traces(app: AppSchema) -> Iterator[str]:
    """What opening a record does to it, and where the app notes which one is open."""
    for path in (each for each in app.model.traces.looking if is_trace(each) and not each.endswith("]")):
        home, star, rest = path.partition("[*]")
        if star and "*" not in rest and (key := app.key(home + star)):
            yield f"{home}[{key}={ANY}]{rest}"
        elif not star and words(path.removeprefix(f"apps.{app.id}."))[0] in POINTER_WORDS:
            yield path


def _known_changes(call: Call) -> Iterator[str]:
    """The traces that the learner saw it leave on its own record, which a replay's may have had already."""
    for path in (each for each in call.operation.also_changes if is_trace(each) and names_in(each)):
        if names_in(path) <= call.arguments.keys() and not path.endswith("]"):
            yield re.sub(r"\{(\w+)\.\w+}", r"{\1}", path)


def _known_quotas(call: Call, path: str) -> Iterator[int]:
    """The learner has seen more records than the replays have."""
    yield 0
    for found in filter(None, map(QUOTA.fullmatch, call.operation.also_changes)):
        if shape_of(found[1]) == shape_of(path):
            yield int(found[2])


def _ids_of_new_records(changes: Sequence[Change]) -> set[str]:
    new = (each.after for each in changes if each.before is None and isinstance(each.after, dict))
    return {str(each[key]) for each in new if (key := key_of(each))}


def _generalised(change: Change, ids: Mapping[str, str], made: Collection[str] = ()) -> tuple[str, str]:
    """The path, or the list that gained a `new` record or gained or lost `another` one than the call's.

    An id that was `made` differs from run to run, so an entry under it is new too.
    """
    parts: list[Segment] = []
    for at, part in enumerate(change.segments):
        text = part.name if isinstance(part, Key) else getattr(part, "value", "")
        is_last, is_own = at == len(change.segments) - 1, at > 1 and text in ids
        # A key of the app's own state is no record.
        is_an_entry = (
            isinstance(part, Key) and isinstance(change.after, dict | list) and at > 2 and not is_own
        )
        if (
            is_last
            and change.before is None
            and (is_an_entry or text in made or isinstance(part, Filter | Index))
        ):
            return render(parts), "new"
        if isinstance(part, Index):
            break
        if isinstance(part, Key):
            parts.append(Key(placeholder(ids[text]) if is_own else escape(text)))
        elif is_last and not is_own:
            if isinstance(part, Filter) and (owner := _reference(change.before, ids)):
                return render([*parts, replace(part, value=ANY)]) + owner, "place"
            return render(parts), "another"
        elif isinstance(part, Filter | Added | Removed):
            parts.append(replace(part, value=placeholder(ids[text]) if is_own else ANY))
    return render(parts), "place"


def _reference(record: object, ids: Mapping[str, str]) -> str | None:
    """The filter by which a record belongs to the call's own, as a post does to its author."""
    fields = record.items() if isinstance(record, dict) else ()
    owners = ((key, ids.get(value)) for key, value in fields if isinstance(value, str) and key.isidentifier())
    return next((f"[{key}={placeholder(owner)}]" for key, owner in owners if owner), None)
