"""`instruction`: what the instruction states must be what the solution enters and the judge wants."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from taskkit.proof import cues
from taskkit.proof.case import Case
from taskkit.proof.effects import creates_a_record, deeds_among, is_the_present
from taskkit.proof.evidence import evidence_of
from taskkit.proof.findings import PASSED, Finding, blamed, skipped
from taskkit.proof.handover import typed_facts
from taskkit.proof.needs import has_the_same_goal
from taskkit.proof.phrases import shown
from taskkit.proof.probes.bounds import misplaced_bound
from taskkit.proof.runs import Run
from taskkit.proof.spellings import as_date, numbers_in, spells
from taskkit.proof.step_roles import moves_of
from taskkit.proof.variations.choices import stated_among, swaps_of
from taskkit.runtime.dates import days_in, states_day
from taskkit.runtime.times import times_in
from taskkit.runtime.values import time_of
from taskkit.runtime.wording import plain
from taskkit.state.edits import GONE, locate, value_at, walk

_UNIT_FACTORS = (7, 12, 24, 60, 100, 1000, 1024, 3600, 10_000)
_SHORT_LABEL = 16
_REMEDY = "The judge accepts it, so correct both, or else the instruction."


@dataclass(frozen=True)
class _Mismatch:
    stated: str
    entered: str


async def probe_instruction(case: Case) -> Finding:
    run = case.solved
    if run is None:
        return skipped(case.why_unsolved)
    if finding := await misplaced_bound(case, run):
        return finding
    if not any(move.is_deed for move in moves_of(run)):
        return skipped("the solution enters nothing")
    if not (case.is_novel or case.is_thorough):
        return skipped("it was tried on other seeds")
    said = cues.own_words(case.instance.instruction)
    sources = [each for each in await evidence_of(case, run) if each.other is not GONE]
    selects = any(cue.search(said) for cue in (cues.SELECTS, cues.PICKS_AMONG_EQUALS))
    sets_a_bound = cues.SETS_A_BOUND.search(said) and any(map(str.isdigit, plain(said)))
    if cues.CALCULATES.search(said) or sets_a_bound or (selects and sources):
        return skipped("the instruction has its values worked out")
    pages = ["\n".join(text for row in view.rows for text in row) for view in await case.views()]
    found = _time(run, pages) or _day(run) or _number(case, run, pages) or _text(case, run, pages)
    found = found or (None if cues.SELECTS.search(said) else await _option(case, run))
    # What is looked up in the state need not be what is stated.
    if found and not any(spells(found.entered, each.value) for each in sources):
        reason = f"the instruction says {shown(found.stated)}, and the solution enters {shown(found.entered)}"
        return blamed(run, reason, _REMEDY)
    return PASSED


def _stored_moments(run: Run) -> Iterator[time | date]:
    """The times of day and the days that the run stored, other than the present."""
    for change in deeds_among(run.episode, run.episode.changes(run.end)):
        values: list[Any] = [value for _, value in walk(change.after)]
        if getattr(change.segments[-1], "name", "") in ("hour", "minute"):
            values.append(value_at(run.end.state, locate(run.end.state, change.segments[:-1]) or ()))
        for value in values:
            if isinstance(value, dict) and all(type(value.get(key)) is int for key in ("hour", "minute")):
                yield time(value["hour"] % 24, value["minute"] % 60)
            elif isinstance(value, str) and re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d", value):
                if not _is_a_stamp(run, value):
                    yield time_of(value)
            elif isinstance(value, str) and (day := as_date(value)) and day != run.episode.now.date():
                yield day
            elif type(value) is int and 1e12 < value < 3e12:
                moment = datetime.fromtimestamp(value / 1000, run.episode.now.tzinfo)
                if not is_the_present(moment, run.episode.now):
                    yield from (moment.date(), moment.time())


def _is_a_stamp(run: Run, spelt: str) -> bool:
    """The time that a chat writes above a new message, which no step entered."""
    at, now = time_of(spelt), run.episode.now
    moment = now.replace(hour=at.hour, minute=at.minute, second=59)
    return is_the_present(moment, now) and not any(spells(str(step), spelt) for step in run.steps)


def _time(run: Run, pages: Sequence[str]) -> _Mismatch | None:
    text = plain(cues.own_words(run.episode.instruction))
    stated = {}
    for at, (start, end) in times_in(text):
        is_on_a_dial = at.hour <= 12 and not re.search(r"[A-Za-z早晨午晚夜]|\b0", text[start:end])
        stated[text[start:end]] = {at, *([at.replace(hour=(at.hour + 12) % 24)] if is_on_a_dial else [])}
    entered = {each for each in _stored_moments(run) if isinstance(each, time)}
    is_chosen = any(step.id == "system.pick" or any(times_in(str(step))) for step in run.steps)
    strays = entered.difference(*stated.values()) if is_chosen else set()
    unmet = [said for said, readings in stated.items() if not readings & entered]
    # A time on a page may only name a record, unless the job is to make one.
    shown_times = {at for page in pages for at, _ in times_in(page)}
    makes_one = len(stated) == 1 and any(map(creates_a_record, run.episode.changes(run.end)))
    unmet = [said for said in unmet if makes_one or not stated[said] & shown_times]
    return _Mismatch(unmet[0], f"{min(strays):%H:%M}") if unmet and strays else None


def _day(run: Run) -> _Mismatch | None:
    text = plain(cues.own_words(run.episode.instruction)).lower()
    stated = [text[start:end] for _, (start, end) in days_in(text)] or cues.NAMES_A_NEAR_DAY.findall(text)
    stored = [each for each in _stored_moments(run) if isinstance(each, date)]
    chosen = [day for day in stored if any(spells(f"{r.step} {r.text}", day.day) for r in run.replay.steps)]
    makes_one = any(map(creates_a_record, run.episode.changes(run.end)))
    is_met = any(states_day(said, day, run.episode.now.date()) for said in stated for day in stored)
    return _Mismatch(stated[0], str(chosen[0])) if stated and chosen and makes_one and not is_met else None


def _without_moments(text: str) -> str:
    """The parts of a day or a time are no numbers of their own."""
    text = text.lower()
    for _, (start, end) in [*times_in(text), *days_in(text)]:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _number(case: Case, run: Run, pages: Sequence[str]) -> _Mismatch | None:
    text = _without_moments(cues.own_words(case.instance.instruction))
    used = numbers_in(" ".join(f"{record.step} {record.text}" for record in run.replay.steps))
    entered = {
        number
        for fact in typed_facts(case)
        for number in numbers_in(_without_moments(fact.text))
        if not any(spells(page, number) for page in pages[: fact.index + 1] if len(str(number)) > 1)
    }
    for move, record in zip(moves_of(run), run.replay.steps, strict=True):
        if move.is_deed and len(record.text) <= _SHORT_LABEL and not any(map(creates_a_record, move.deeds)):
            stored = numbers_in(str([change.after for change in move.deeds]))
            entered |= numbers_in(record.text) & stored
    strays = entered - numbers_in(f"{case.instance.instruction} {plain(case.instance.instruction)}")
    for stated in sorted(numbers_in(text) - used):
        others = [n for n in strays if not any(n * f == stated or stated * f == n for f in _UNIT_FACTORS)]
        if others and (len(str(stated)) < 4 or not any(spells(page, stated) for page in pages)):
            return _Mismatch(str(stated), str(min(others)))
    return None


def _text(case: Case, run: Run, pages: Sequence[str]) -> _Mismatch | None:
    instruction, used = case.instance.instruction, "\n".join([*pages, *map(str, run.steps)])
    quotes = [each[1:-1] for each in cues.QUOTED.findall(instruction)]
    unmet = [each for each in quotes if each.strip() and not spells(used, each)]
    facts = typed_facts(case)
    # Words in quotes may only describe what is to be looked up, and the solver types the values alone.
    reports = {each.index for each in facts if case.is_derived and each.kind == "looked up"}
    strays = [
        fact.typed
        for fact in facts
        if fact.index not in reports
        and not spells(instruction, fact.typed)
        and not any(spells(fact.typed, each) for each in quotes)
        and not any(spells(page, fact.text) for page in pages[: fact.index + 1])
    ]
    return _Mismatch(unmet[0], strays[0]) if unmet and strays else None


async def _option(case: Case, run: Run) -> _Mismatch | None:
    """The instruction names a rival of what the solution chooses, and the judge refuses that."""
    instruction, used = (
        case.instance.instruction,
        " ".join(f"{each.step} {each.text}" for each in run.replay.steps),
    )
    for swap in await swaps_of(case, run):
        named = [each for each in stated_among(swap.words[:1], instruction) if not spells(used, each)]
        if named and swap.step.id != "system.pick" and not stated_among(swap.own_words, instruction):
            other = await case.take(swap.steps(run))
            is_refused = other and other.judgement and not other.judgement.success
            if (
                other
                and is_refused
                and any(move.is_deed for move in moves_of(other))
                and not await has_the_same_goal(case, run, other)
            ):
                return _Mismatch(named[0], swap.own_words[0])
    return None
