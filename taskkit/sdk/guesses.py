"""Making a judge refuse guesses: "A or B", "not A", a list of candidates, a longer number, or a repeat.

It needs no right answer: it asks the judge again with parts of the text changed, to find what passes.
This file imports only the standard library, so that a benchmark can have a copy.
"""

from __future__ import annotations

import copy
import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import wraps
from itertools import combinations
from typing import Any

Passes = Callable[[str], bool]
Checks = list[dict[str, Any]]
Judge = Callable[[Any, Any], Checks]
LostWith = Callable[..., set[int]]
"""The positions of the checks that fail if texts are changed: everywhere, or at one place."""

_OR = re.compile(r"\s*(?:\bor\b|或者|或是|或(?!许))\s*", re.IGNORECASE)
_DENIED = re.compile(r"(?:\bnot\b|不是|并非)([^,，;；。\n]*)", re.IGNORECASE)
_NEGATION = re.compile(r"(?:\bnot |n't |\bnever )(\w+)|[不别没](\w\w?)", re.IGNORECASE)
_DENYING_CLAUSE = re.compile(r"(?:\bno\b|\bnot\b|n't\b|[不别没无])[^,，;；。.!！\n]*$", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![0-9.:])[0-9]+(?:\.[0-9]+)?(?![0-9:])")
_LIST = re.compile(r"[0-9][0-9.:]*(?:\s*[、/]\s*[0-9][0-9.:]*|[,，]\s+[0-9][0-9.:]*){2,}")
_DIGIT = re.compile("[0-9零〇一二两三四五六七八九十百千万]")
_STAMP_KEY = re.compile(r"^id$|(?i:time|date)|At$")
_MOST_PARTS = 12
_FEW_TEXTS = 3


def why_a_guess(text: str, passes: Passes, wanted: str) -> str | None:
    """For a text that passes. `wanted` is whatever the judge says that it expects."""
    for joint in [*_OR.finditer(text)][:_MOST_PARTS]:
        before, after = text[: joint.start()], text[joint.end() :]
        # One side does alone, as it stands or with the rest of the sentence.
        sides = (before + _beyond_a_value(after), _beyond_a_value(before[::-1])[::-1] + after, before, after)
        if _NUMBER.fullmatch(wanted.strip("[]()'\", ")) and not (
            _DIGIT.search(before) and _DIGIT.search(after)
        ):
            continue  # the rival of a number is a number
        is_asked = text[max(joint.start() - 2, 0) : joint.end() + 2] in wanted
        if not is_asked and any(map(passes, sides)) and not passes("?"):
            return "it offers several answers"
    for denial in _DENIED.finditer(text):
        is_needed = not passes(text[: denial.start()] + text[denial.end() :])
        # A judge may take several answers, and none of them is to be denied.
        if not _DENIED.search(wanted) and (is_needed or (passes(denial[1]) and not passes("?"))):
            return "it denies the answer"
    for negation in _NEGATION.finditer(text):
        start, end = negation.span(negation.lastindex or 0)
        is_asked = text[start:end] in wanted and negation[0] not in wanted
        if is_asked and not passes(f"{text[:start]}?{text[end:]}"):
            return "it denies what it is to say"
    for found in _LIST.finditer(text):
        numbers = re.findall(r"[0-9][0-9.:]*", found[0])[:_MOST_PARTS]
        if len({passes(text.replace(found[0], each)) for each in numbers}) > 1:
            return "it lists several answers"
    expected = {float(each) for each in _NUMBER.findall(wanted)}
    for number in _NUMBER.finditer(text):
        if float(number[0]) not in expected and _only_holds_one(text, number, expected, passes):
            return f"{number[0]} only holds the digits of the answer"
    return None


def refuses_guesses(argument: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """For a matcher that gives a bool or a check. `argument` names the one with the agent's text."""

    def decorate(matcher: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(matcher)
        def strict(*arguments: Any, **named: Any) -> Any:
            result, given = matcher(*arguments, **named), inspect.signature(matcher).bind(*arguments, **named)
            text, others = (
                given.arguments.get(argument),
                [v for k, v in given.arguments.items() if k != argument],
            )

            def passes(other: str) -> bool:
                given.arguments[argument] = other
                own = matcher(*given.args, **given.kwargs)
                return bool(own["passed"] if isinstance(own, dict) else own)

            if not (isinstance(text, str) and passes(text) and why_a_guess(text, passes, repr(others))):
                return result
            return {**result, "passed": False} if isinstance(result, dict) else False

        return strict

    return decorate


def without_guesses(check_goals: Judge) -> Judge:
    """For `check_goals`: the checks that pass only by a guess in the answer, or in a typed text, fail."""

    def faults(
        task: Any, input: Any, checks: Checks, lost_with: LostWith
    ) -> Iterator[tuple[str, str | None]]:
        sheet, texts = _sheet(input), _new_texts(*_stores(input))
        wanted = repr([task.description, *(each.get("expected") for each in checks)])
        for text in _read_among([*texts], lost_with) + [input.answer] * (not _entries(sheet)):
            if isinstance(text, str) and lost_with(text, "?"):
                reason = why_a_guess(text, lambda other, own=text: not lost_with(own, other), wanted)  # type: ignore[misc]
                if text == input.answer or text in _entries(sheet):
                    reason = reason or _why_not_whole(text, checks, lost_with)
                yield text, reason or _why_not_an_answer(text, sheet, texts, lost_with)

    return _stricter(check_goals, faults)


def without_repeats(check_goals: Judge) -> Judge:
    """For `check_goals`: the checks that a text meets fail if two new records of one list have that text."""

    def faults(_: Any, input: Any, *__: Any) -> Iterator[tuple[str, str | None]]:
        return ((text, "it was done twice") for text in _repeated_texts(*_stores(input)))

    return _stricter(check_goals, faults)


def without_other_cases(*phrases: str) -> Callable[[Judge], Judge]:
    """For `check_goals`, with what each case of a condition is to say: a text must not say two of them."""

    def faults(_: Any, input: Any, __: Checks, lost_with: LostWith) -> Iterator[tuple[str, str | None]]:
        for text in _new_texts(*_stores(input)):
            if len(said := [each for each in phrases if each in text]) < 2:
                continue
            needed = [each for each in said if lost_with(text, text.replace(each, "?"))]
            rest = re.sub("|".join(map(re.escape, needed)), "", text) if needed else ""
            # "No need for an umbrella" does not ask for one.
            if any(each in rest and not _DENYING_CLAUSE.search(rest.partition(each)[0]) for each in said):
                yield text, "it says what another case asks for too"

    return lambda check_goals: _stricter(check_goals, faults)


def without_swaps(check_goals: Judge) -> Judge:
    """For a `check_goals` whose checks stand in the order of the sheet's fields: each reads its own."""

    def faults(_: Any, input: Any, __: Checks, lost_with: LostWith) -> Iterator[tuple[str, str | None]]:
        cells = sorted((_sheet(input).get("answers") or {}).items(), key=lambda each: int(each[0]))
        # Only on the sheet, since an app may hold the same text.
        readers = [
            (text, lost_with(text, "?", f".apps.answer_sheet.answers.{at}"))
            for at, text in cells
            if isinstance(text, str)
        ]
        for (text, own), (_, later) in combinations(readers, 2):
            if own and later and min(own) > max(later):
                yield text, "it stands in another field than its own"

    return _stricter(check_goals, faults)


def _stricter(check_goals: Judge, faults: Callable[..., Iterator[tuple[str, str | None]]]) -> Judge:
    """`faults` gives texts of the agent's, each with the reason why the checks that need it are to fail.

    The result's `lenient` is the judge without that, for a solver that has to ask it a thousand times.
    """

    @wraps(check_goals)
    def strict(task: Any, input: Any) -> Checks:
        checks = check_goals(task, input)
        met = {at for at, each in enumerate(checks) if each.get("passed")}

        def lost_with(text: str | dict[str, str], other: str = "", place: str = "") -> set[int]:
            changes = {text: other} if isinstance(text, str) else text
            try:
                others = check_goals(task, _with_texts(input, changes, place))
            except Exception:  # the text is of our own making
                return met
            return met - {at for at, each in enumerate(others) if each.get("passed")}

        for text, reason in faults(task, input, checks, lost_with) if met else ():
            # A check may compare two apps' texts, and then holds if both are replaced.
            places = ["", *(f".apps.{app}" for app in getattr(task, "apps", ()))] if reason else []
            if needing := next(filter(None, (lost_with(text, "?", place) for place in places)), None):
                failed = {"passed": False, "reason": reason}
                return [{**each, **failed} if at in needing else each for at, each in enumerate(checks)]
        return checks

    vars(strict)["lenient"] = getattr(check_goals, "lenient", check_goals)
    return strict


def _stores(input: Any) -> list[dict[str, Any]]:
    """Where an agent's texts end up, at the start and at the end."""
    states = (input.init_obs.state, input.last_obs.state)
    return [
        {"apps": each.get("apps"), "os": {"providers": each.get("os", {}).get("providers")}}
        for each in states
    ]


def _sheet(input: Any) -> dict[str, Any]:
    return input.last_obs.state.get("apps", {}).get("answer_sheet") or {}


def _entries(sheet: dict[str, Any]) -> list[Any]:
    cells = (sheet.get("answers") or {}).values()
    return [item for each in cells for item in (each if isinstance(each, list) else [each])]


def _why_not_an_answer(
    text: str, sheet: dict[str, Any], texts: dict[str, set[str]], lost_with: LostWith
) -> str | None:
    cells = [*(sheet.get("answers") or {}).values()]
    if not sheet.get("submitted") and text in _entries(sheet):
        return "the AnswerSheet was not submitted"
    listed = next((each for each in cells if isinstance(each, list) and text in each), [])
    if any(each and not lost_with(each, text) for each in listed if each != text):
        return "the list has an item that is not asked for"
    if text not in _entries(sheet) and _is_one_of_several(text, texts, lost_with):
        return "several answers were sent one by one"
    return None


def _is_one_of_several(text: str, texts: dict[str, set[str]], lost_with: LostWith) -> bool:
    """Guesses pass in any order. In a forecast that an app has loaded, each value has its own day."""
    for place in (each for each in texts.get(text, ()) if lost_with(text, "?", each)):
        alike = [e for e in texts if e != text and place in texts[e] and _share_their_wording(e, text)]
        matter = (lost_with(e, "?") or lost_with({text: e, e: text}, place=place) for e in alike)
        if len(alike) > 1 and not any(matter):
            return True
    return False


def _why_not_whole(text: str, checks: Checks, lost_with: LostWith) -> str | None:
    """Of "Oregon Salem" the first word is true of other answers too. The last one may do alone."""
    for at, check in enumerate(checks):
        words = check["expected"].split() if isinstance(check.get("expected"), str) else []
        is_cut_short = len(words) == 2 and words[0] in text and words[1] not in text
        if is_cut_short and not _DIGIT.match(words[0]) and at in lost_with(text, text.replace(words[0], "?")):
            return "it has only the first word of the answer"
    return None


def _share_their_wording(one: str, other: str) -> bool:
    """They differ only in numbers, or are half the same, as when a sentence names another shop."""
    shared = SequenceMatcher(None, one, other).find_longest_match().size
    return _NUMBER.sub("", one) == _NUMBER.sub("", other) or 2 * shared >= min(len(one), len(other)) > 3


def _beyond_a_value(text: str) -> str:
    return re.sub(r"^[^\s,，;；。]*", "", text)


def _only_holds_one(text: str, number: re.Match[str], expected: set[float], passes: Passes) -> bool:
    def with_number(other: str) -> str:
        return text[: number.start()] + other + text[number.end() :]

    digits = number[0]
    inner = (digits[start:end] for start in range(len(digits)) for end in range(start + 1, len(digits) + 1))
    held = (each for each in inner if _NUMBER.fullmatch(each) and float(each) in expected)
    # A judge that rounds or has a tolerance takes the number with a digit changed, too.
    is_tolerant = "." in digits and passes(with_number(f"{float(digits) - 0.06:.2f}"))
    return (
        not is_tolerant and any(passes(with_number(each)) for each in held) and not passes(with_number("?"))
    )


def _differences(before: Any, after: Any, place: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each value that is new or has changed, at any depth: the keys that lead to it, and what it was."""
    if after == before:
        return
    yield place, before, after
    if isinstance(after, dict):
        for key, value in after.items():
            yield from _differences(
                before.get(key) if isinstance(before, dict) else None, value, f"{place}.{key}"
            )
    elif isinstance(after, list):
        old = before if isinstance(before, list) else []
        by_id = {each.get("id"): each for each in _records(old)}
        for item in (each for each in after if each not in old):
            yield from _differences(
                by_id.get(item.get("id")) if isinstance(item, dict) else None, item, place
            )


def _new_texts(before: Any, after: Any) -> dict[str, set[str]]:
    """Each with its places."""
    texts: dict[str, set[str]] = {}
    for place, _, new in _differences(before, after):
        if isinstance(new, str):
            texts.setdefault(new, set()).add(place)
    return texts


def _read_among(texts: list[str], lost_with: LostWith) -> list[str]:
    """Halves are tried, since an app may load thousands of texts of which the judge reads a few."""
    if len(texts) <= _FEW_TEXTS:
        return texts
    halves = (texts[: len(texts) // 2], texts[len(texts) // 2 :])
    read = (half for half in halves if lost_with(dict.fromkeys(half, "?")))
    return [each for half in read for each in _read_among(half, lost_with)]


def _repeated_texts(before: Any, after: Any) -> Iterator[str]:
    """Those of two new records that have all their texts in common, unless a third has them too."""
    for _, old, new in _differences(before, after):
        ids = [each.get("id") for each in _records(old)]
        made = Counter(_texts_of(each) for each in _records(new) if each.get("id") not in ids)
        for own in (texts for texts, count in made.items() if count > 1):
            yield from (text for text in own if sum(text in other for other in made) == 1)


def _records(node: Any) -> list[dict[str, Any]]:
    return [each for each in node if isinstance(each, dict)] if isinstance(node, list) else []


def _texts_of(record: dict[str, Any]) -> tuple[str, ...]:
    return tuple(own for key, own in record.items() if isinstance(own, str) and not _STAMP_KEY.search(key))


def _with_texts(input: Any, texts: dict[str, str], only_at: str) -> Any:
    def changed(before: Any, node: Any, place: str) -> Any:
        if isinstance(node, str) or node == before:
            is_there = f"{place}.".startswith(f"{only_at}.")
            return texts[node] if node != before and node in texts and is_there else node
        if isinstance(node, dict):
            known = before if isinstance(before, dict) else {}
            return {key: changed(known.get(key), value, f"{place}.{key}") for key, value in node.items()}
        if isinstance(node, list):
            old = before if isinstance(before, list) else []
            return [each if each in old else changed(None, each, place) for each in node]
        return node

    own, end = copy.copy(input), copy.copy(input.last_obs)
    object.__setattr__(end, "state", changed(input.init_obs.state, input.last_obs.state, ""))
    object.__setattr__(own, "last_obs", end)
    # A value that an app has loaded may be a part of the answer by chance.
    for text in (input.answer, *_entries(_sheet(input))) if isinstance(input.answer, str) else ():
        if isinstance(text, str) and text in texts:
            object.__setattr__(own, "answer", own.answer.replace(text, texts[text]))
            texts = {old: new for old, new in texts.items() if old != text}
    return own
