"""What the right outcome depends on, and whether the solution brought that into view.

A value is unseen if, with it changed, the same steps show the same pages and the judge refuses them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any
from weakref import WeakKeyDictionary

from pydantic import BaseModel

from taskkit.base.timestamps import ticks_per_second
from taskkit.phone.steps import Step
from taskkit.proof.case import Case
from taskkit.proof.episode import open_episode
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.runs import Rows, Run
from taskkit.proof.sources import Reckon, Source, name_in, names_of, plausible, renaming, sources_of
from taskkit.proof.spellings import NUMBER, as_date, is_distinctive, shows
from taskkit.proof.step_roles import moves_of
from taskkit.proof.true_answer import is_answer_check, judge_with
from taskkit.proof.views import View, view_between
from taskkit.runtime.places import key_of
from taskkit.state.edits import GONE, locate, path_of, rewritten, value_at
from taskkit.state.paths import parse
from taskkit.workspace.adapters import Snapshot
from taskkit.workspace.fingerprint import digest_of

MAX_REPLAYS = 4

_sources: WeakKeyDictionary[Case, list[Source]] = WeakKeyDictionary()


class _Sights(BaseModel):
    looks: str
    """A digest of the pages."""
    start: View
    end: View


async def evidence_of(case: Case, run: Run) -> list[Source]:
    """The values of the start state whose change would call for another answer, or another deed."""
    instance = case.instance
    if case not in _sources:
        others, outcome = plausible(instance.baseline.state, instance.instruction), await outcome_of(instance)
        _sources[case] = await sources_of(outcome, instance.baseline, run.end, instance.task.apps, others)
    return _sources[case]


async def outcome_of(instance: Instance) -> Reckon:
    """Gives the answers that the task wants for a start, and the checks that an end leaves unmet."""
    # A check that holds from the start guards something, and calls for no step.
    guards = [
        each.get("field") for each in (await instance.judge(instance.baseline)).checks if each["passed"]
    ]

    async def outcome(start: Snapshot, end: Snapshot) -> list[str]:
        try:
            stated = instance.stated_answers(end, start) if instance.asks else None
            with instance.blame("the judge"):
                checks = instance.session.adapter.goal_checks(instance.fresh_task(), start, end)
        except BrokenTask:  # the state is of our own making
            return []
        if stated and None in stated:
            return []
        asked = [each.get("expected") for each in checks if is_answer_check(each)]
        unmet = [
            each.get("field") for each in checks if not each.get("passed") and each.get("field") not in guards
        ]
        return [repr((stated, asked, unmet))]

    return outcome


async def unseen_evidence(case: Case, run: Run) -> Source | None:
    # What comes into view after the last deed came too late for it.
    deeds = [move.index for move in moves_of(run) if move.is_deed]
    length = len(run.steps) if run.entries or not deeds else deeds[-1]
    sources, state = await evidence_of(case, run), case.instance.baseline.state
    if not sources:
        return None
    views = (await case.views())[: length + 1]
    typed = {step.typed for step in run.steps}  # what the solution wrote is no evidence for it
    pages = [[[text for text in row if text not in typed] for row in view.rows] for view in views]
    if run.entries and not deeds and all(_is_a_shown_figure(entry, pages) for entry in run.entries):
        return None
    doubted = _likeliest_first(
        [each for each in sources if not is_spelt_out(state, each, pages)], state, pages
    )
    usual, replays = None, 0
    for source in doubted:
        if not await _changes_the_verdict(case, run, source):
            continue
        if (replays := replays + 1) > MAX_REPLAYS:
            break
        usual = usual or await _sights(case, run, {}, length)
        sights, passes = await _sights(case, run, source.patch(state), length, usual[0])
        if sights == usual[0]:
            if not usual[1] or passes:
                continue
            own = [view.rows for view in views if view.route.get("app") == source.address[1]]
            if not await _is_only_mirrored(case, run, source, own, length, usual[0]):
                return source
            case.tried.leave_out(
                "whether the evidence comes into view, since the pages do not draw on the state"
            )
            return None
    return None


async def _is_only_mirrored(
    case: Case, run: Run, source: Source, pages: Sequence[Rows], length: int, usual: str
) -> bool:
    """A page that keeps a record's name when the state has another shows the app's own copy."""
    state = case.instance.baseline.state
    if source.other is GONE or not any(shows(p, name) for p in pages for name in names_of(state, source)):
        return False
    sights, _ = await _sights(case, run, renaming(state, source).patch(state), length)
    return sights == usual


def _is_a_shown_figure(entry: object, pages: Sequence[Rows]) -> bool:
    """A page may show the very total that the judge adds up."""
    text = str(entry)
    return bool(NUMBER.fullmatch(text)) and is_distinctive(text) and any(shows(page, text) for page in pages)


def owner_of(state: Any, source: Source) -> str:
    """The name of the record under whose id the value is kept, as a city's forecast is."""
    keys = [part for part in source.address[3:-1] if isinstance(part, str)]
    lists = (each for each in (value_at(state, source.address[:2]) or {}).values() if isinstance(each, list))
    owners = (own for each in lists for own in each if (key := key_of(own)) and own[key] in keys[:1])
    return next(filter(None, map(name_in, owners)), "") if keys else ""


def is_spelt_out(state: Any, source: Source, pages: Sequence[Rows]) -> bool:
    """Then it needs no replay. That also serves for a catalogue that the state only mirrors."""
    named = [page for page in pages if any(shows(page, name) for name in names_of(state, source))]
    if source.other is GONE or _follows_from_its_position(state, source):
        return bool(named)
    # The page of another owner may well have the same value.
    if isinstance(source.value, bool) or owner_of(state, source):
        return False
    return any(shows(page, source.value) for page in (pages if is_distinctive(str(source.value)) else named))


def _follows_from_its_position(state: Any, source: Source) -> bool:
    """A list in the order of time tells which record is the latest, though it may show no time."""
    *home, position, key = source.address
    value = source.value
    is_a_time = as_date(value) if isinstance(value, str) else ticks_per_second(value)
    if not (is_a_time and isinstance(position, int) and isinstance(key, str)):
        return False
    times = [str(record.get(key)) for record in value_at(state, tuple(home))]
    return len(times) > 1 and times in (sorted(times), sorted(times, reverse=True))


def _likeliest_first(sources: Sequence[Source], state: Any, pages: Sequence[Rows]) -> Iterator[Source]:
    """Each field in turn, and in each the records that no page names."""
    by_field: dict[object, list[Source]] = {}
    for source in sorted(
        sources, key=lambda each: any(shows(page, name) for page in pages for name in names_of(state, each))
    ):
        by_field.setdefault(tuple(part for part in source.address if isinstance(part, str)), []).append(
            source
        )
    return filter(None, chain(*zip_longest(*by_field.values())))


async def _changes_the_verdict(case: Case, run: Run, source: Source) -> bool:
    start = case.instance.baseline
    later = locate(run.end.state, parse(path_of(start.state, source.address))) or source.address
    changed = case.instance.starting_at(
        replace(start, state=rewritten(start.state, source.address, source.other))
    )
    try:
        end = replace(run.end, state=rewritten(run.end.state, later, source.other))
        return not (await judge_with(changed, end, run.answer)).success
    except BrokenTask:
        return False


async def _sights(
    case: Case, run: Run, patch: Mapping[str, Any], length: int, usual: str | None = None
) -> tuple[str, bool]:
    """What the first pages look like after the patch, and whether the same steps and answer meet the goal."""
    key, baseline = repr((run.steps, length, patch)), case.instance.baseline
    seen = case.recordings.entry(key, _Sights)
    if seen is None:
        seen = await _replayed_sights(case, run.steps, patch, length)
        # The patch may have pinned a value that the app derives, which no reset undoes.
        if patch and usual in (None, seen.looks):
            await (await case.instance.session.phone()).reboot()
        case.recordings.put(key, seen)
    if seen.end.failed:
        return seen.looks, False
    patched = case.instance.starting_at(start := seen.start.snapshot(baseline))
    try:
        return seen.looks, (await judge_with(patched, seen.end.snapshot(start), run.answer)).success
    except BrokenTask:
        return seen.looks, True


async def _replayed_sights(
    case: Case, steps: Sequence[Step], patch: Mapping[str, Any], length: int
) -> _Sights:
    async with open_episode(case.instance.session, case.instance.ref, case.instance.seed) as episode:
        await episode.restart_with(patch)
        phone, sights = episode.phone, list[object]()
        for index in range(length + 1):
            page = await phone.survey()
            sights.append(
                (page.rows, [(c.label, c.checked, c.value, c.icon, c.drawing) for c in page.controls])
            )
            if not (await phone.replay(steps[index : index + 1 if index < length else None])).ok:
                return _Sights(looks="", start=View(), end=View(failed=True))
        return _Sights(
            looks=digest_of(repr(sights)),
            start=view_between(case.instance.baseline, episode.baseline),
            end=view_between(episode.baseline, await Snapshot.of(phone)),
        )
