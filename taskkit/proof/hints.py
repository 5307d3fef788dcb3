"""The examples in an AnswerSheet's hints, and whether copying one passes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from taskkit.proof.answers import Entry
from taskkit.proof.cues import GIVES_AN_EXAMPLE
from taskkit.proof.instance import Instance
from taskkit.proof.spellings import NUMBER
from taskkit.proof.true_answer import Answer, judge_with, true_answer, with_entry
from taskkit.workspace.adapters import Snapshot

_END = re.compile(r"[)）\n。；;]|\.(?:\s|$)")
_BETWEEN_EXAMPLES = re.compile(r"、|，|,\s|\s/\s|\s*或者?\s*|\sor\s")
_QUOTES = " \"'“”‘’「」《》"


@dataclass(frozen=True)
class Leak:
    hint: str
    example: str
    answer: Answer


def examples_in(hint: str) -> list[str]:
    """What follows "e.g." and the like. A hint with no such word may be an example all by itself."""
    found = []
    for marker in GIVES_AN_EXAMPLE.finditer(hint):
        example = _END.split(hint[marker.end() :])[0]
        found += [example, *_BETWEEN_EXAMPLES.split(example)]
    return list(dict.fromkeys(filter(None, (text.strip(_QUOTES) for text in found))))


def hints_of(instance: Instance) -> list[list[str]]:
    """For each field, the hints that an agent sees with it."""
    general = getattr(instance.task, "answer_hint", None)
    return [[str(hint) for hint in (field.get("hint"), general) if hint] for field in instance.fields]


async def copied_hint(instance: Instance, end: Snapshot) -> Leak | None:
    """An answer taken from the hints that does as well as the true one, in one field or in all."""
    offers = [list(_offers(instance, position, hints)) for position, hints in enumerate(hints_of(instance))]
    if not any(offers):
        return None
    right = await true_answer(instance, end)
    best = await judge_with(instance, end, right) if right.entries else None
    unanswered = await instance.judge(end)
    if best and best.progress > unanswered.progress:
        for position, offered in enumerate(offers):
            for hint, example, entry in offered:
                answer = with_entry(right.entries, position, entry)
                nonsense = with_entry(right.entries, position, ["?"] if isinstance(entry, list) else "?")
                copied, mere = [await judge_with(instance, end, each) for each in (answer, nonsense)]
                if copied.is_as_good_as(best) and not mere.is_as_good_as(best):
                    return Leak(hint, example, answer)
    if all(offers) and not unanswered.success:
        answer = Answer([offered[0][2] for offered in offers])
        if (await judge_with(instance, end, answer)).success:
            return Leak(offers[0][0][0], offers[0][0][1], answer)
    return None


def _offers(instance: Instance, position: int, hints: list[str]) -> Iterator[tuple[str, str, Entry]]:
    field = instance.fields[position]
    for hint in hints:
        examples = examples_in(hint) or ([] if _BETWEEN_EXAMPLES.search(hint) else [hint.strip()])
        if field.get("type") == "number" and examples != [hint.strip()]:
            examples = [number[0] for example in examples if (number := NUMBER.search(example))]
        elif field.get("type") == "number":
            examples = [example for example in examples if NUMBER.fullmatch(example)]
        elif field.get("type") == "choice":
            options = set(map(str, field.get("options") or ()))
            # Naming every option gives none away.
            examples = [] if options <= {*examples} else [each for each in examples if each in options]
        for example in examples:
            yield hint, example, [example] if field.get("repeatable") else example
