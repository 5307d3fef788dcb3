"""`answer-visible`: the solution must bring into view the answer, or what it or the deed depends on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

from taskkit.proof.answers import as_entries, unrelated
from taskkit.proof.case import Case
from taskkit.proof.cues import ASKS_FOR_MINUTES
from taskkit.proof.evidence import evidence_of, unseen_evidence
from taskkit.proof.findings import PASSED, Finding, blamed, skipped
from taskkit.proof.instance import BrokenTask
from taskkit.proof.phrases import shown
from taskkit.proof.runs import Rows, Run
from taskkit.proof.spellings import NUMBER, as_date, folded, numbers_in, shows, spells
from taskkit.proof.true_answer import with_entry
from taskkit.runtime.values import since_midnight, time_of
from taskkit.sdk.durations import match_duration
from taskkit.state.edits import GONE, Address, locate, path_of, rewritten, scalars, value_at
from taskkit.state.paths import parse

MAX_PLACES = 40
MAX_LOOK_ALIKES = 12
_WEEK = timedelta(days=7)
_TIME = r"((?:[01]?[0-9]|2[0-3]):[0-5][0-9])"
_TIME_RANGE = re.compile(rf"{_TIME} ?[-–~] ?{_TIME}")


async def probe_answer_visible(case: Case) -> Finding:
    finding = await _answer_on_a_page(case) if case.instance.asks else skipped("the task looks nothing up")
    run = case.solved
    if finding.status == "failed" or not (run and (case.is_thorough or case.is_novel)):
        return finding
    if source := await unseen_evidence(case, run):
        place = path_of(case.instance.baseline.state, source.address)
        change = (
            "without it"
            if source.other is GONE
            else f"were it {shown(source.other)}, not {shown(source.value)}"
        )
        reason = (
            f"the solution never sees {place}: {change}, every page on its way would look the same, "
            f"and the judge would want another {'answer' if run.entries else 'deed'}\n"
            "Add the steps to a page that shows it, or run `validate --solve`."
        )
        return Finding("skipped", reason, withholds_proof=True)
    return PASSED if not finding.withholds_proof and await evidence_of(case, run) else finding


async def _answer_on_a_page(case: Case) -> Finding:
    run = case.solved
    if run and run.pages is None:
        run = await case.take(run.steps)
    if run is None or run.pages is None or not run.entries:
        return skipped(case.why_unsolved)
    computed = []
    for position, entry in enumerate(run.entries):
        for item in _items(case, run, position):
            if any(shows(page, item) for page in run.pages) or await _is_shown_otherwise(case, run, position):
                continue
            source = None if _field(case, position).get("type") == "choice" else source_of(run, item)
            if source is None:
                computed.append(entry)
            elif case.is_derived:
                reason = f"the derived solution does not pass a page that shows {shown(item)}"
                return Finding("skipped", reason, withholds_proof=True)
            else:
                reason = f"the answer {shown(item)} ({source}) is on no page that the solution passes"
                return blamed(
                    run, reason, "Lead the solution to a page that shows it, or ask for what one does."
                )
    return skipped(f"the answer {shown(computed[0])} is worked out, not read") if computed else PASSED


def _field(case: Case, position: int) -> dict[str, Any]:
    return case.instance.fields[position] if case.instance.fields else {}


def _items(case: Case, run: Run, position: int) -> Sequence[str]:
    stated = None if run.answer.is_guessed else case.instance.stated_answers(run.end)
    entry = stated[position] if stated else run.entries[position]
    return [str(item) for item in entry] if isinstance(entry, list | tuple) else [str(entry)]


async def _is_shown_otherwise(case: Case, run: Run, position: int) -> bool:
    """Whether the judge accepts something that a page does show, such as a rounded number or "today"."""
    entry = run.entries[position]
    if isinstance(entry, list):
        return False
    field = _field(case, position)
    asked = f"{case.instance.instruction} {field.get('label')} {field.get('hint')}"
    if _is_shown_as_a_span(asked, run.pages or [], entry):
        return True
    for text in islice(dict.fromkeys(_look_alikes(run.pages or [], entry)), MAX_LOOK_ALIKES):
        judgement = await case.judge(run.end, with_entry(run.entries, position, text))
        if judgement and judgement.success:
            return True
    return False


def _is_shown_as_a_span(asked: str, pages: Sequence[Rows], minutes: str) -> bool:
    """Whoever is asked for minutes can read them off "1 h 30 min", or off "09:00-10:30"."""
    if not (NUMBER.fullmatch(minutes) and ASKS_FOR_MINUTES.search(asked)):
        return False
    texts = [text for page in pages for row in page for text in row]
    ends = (found for text in texts for found in _TIME_RANGE.findall(text))
    spans = {(since_midnight(time_of(end)) - since_midnight(time_of(start))).seconds for start, end in ends}
    return float(minutes) * 60 in spans or any(match_duration(minutes, text) for text in texts)


def _look_alikes(pages: Sequence[Rows], answer: str) -> list[str]:
    texts = [text for page in reversed(pages) for row in page for text in row]
    if NUMBER.fullmatch(answer):
        value = Decimal(answer)
        near = [number for number in numbers_in(" ".join(texts)) if abs(number - abs(value)) <= 1]
        return [str(number.copy_sign(value)) for number in sorted(near, key=lambda n: abs(n - abs(value)))]
    if as_date(answer):
        return sorted(
            texts, key=lambda text: not any(cue in folded(text) for cue in ("day", "天", "周", "星期"))
        )
    wanted = set(folded(answer))
    return sorted(texts, key=lambda text: -len(wanted & {*folded(text)}) / len(wanted | {*folded(text)}))


def source_of(run: Run, item: str) -> str | None:
    """Where an answer is read from: the place whose change changes it. None for one that is worked out."""
    instance, state = run.episode, run.end.state
    roots = [*(("apps", app) for app in instance.task.apps), ("os",)]
    values = (found for root in roots for found in scalars(value_at(state, root), root))
    moved = ((address, change) for address, value in values if (change := _moved(value, item)))
    for address, (other, expected) in islice(moved, MAX_PLACES):
        if any(spells(answer, expected) for answer in _answers_with(run, address, other)):
            return path_of(state, address)
    declared = getattr(instance.task, "answer", None)
    is_literal = declared == item and not NUMBER.fullmatch(item) and not spells(instance.instruction, item)
    return "written into the task" if is_literal else None


def _moved(value: str | float, item: str) -> tuple[Any, str] | None:
    """If the value could be what the answer is read from: another value, and the answer that would follow."""
    if (day := as_date(item)) and (held := _day_of(value)) and abs(held - day).days <= 1:
        later = f"{held + _WEEK}{value[10:]}" if isinstance(value, str) else value + _week_in_units_of(value)
        return later, str(day + _WEEK)
    if NUMBER.fullmatch(item) and NUMBER.fullmatch(str(value)) and Decimal(item) == Decimal(str(value)):
        # Tripled, since adding to it would also move a sum that it happens to equal by the same amount.
        number = Decimal(item) * 3 + 7
        return type(value)(number), str(number)
    if isinstance(value, str) and not NUMBER.fullmatch(item) and spells(value, item) and item in value:
        return value.replace(item, unrelated(item)), unrelated(item)
    return None


def _day_of(value: str | float) -> date | None:
    if isinstance(value, str):
        return as_date(value)
    seconds = value / 1000 if value > 1e11 else value
    return datetime.fromtimestamp(seconds, UTC).date() if 1e8 < seconds < 1e10 else None


def _week_in_units_of(timestamp: float) -> int:
    return int(_WEEK.total_seconds()) * (1000 if timestamp > 1e11 else 1)


def _answers_with(run: Run, address: Address, value: Any) -> Iterator[str]:
    """The task's answers were that value different, from the start on."""
    instance, start = run.episode, run.episode.baseline
    if at_start := locate(start.state, parse(path_of(run.end.state, address))):
        start = replace(start, state=rewritten(start.state, at_start, value))
    end = replace(run.end, state=rewritten(run.end.state, address, value))
    with suppress(BrokenTask):
        for entry in as_entries(instance.stated_answers(end, start) or [], []) or []:
            yield str(entry)
