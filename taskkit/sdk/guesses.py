"""Making a judge refuse guesses: "A or B", "not A", a list of candidates, or a longer number.

It needs no right answer: it asks the judge again with parts of the text changed, to find what passes.
This file imports only the standard library, so that a benchmark can have a copy.
"""

from __future__ import annotations

import copy
import inspect
import re
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

Passes = Callable[[str], bool]
Judge = Callable[[Any, Any], list[dict[str, Any]]]

_OR = re.compile(r"\s*(?:\bor\b|或者|或是|或(?!许))\s*", re.IGNORECASE)
_DENIED = re.compile(r"(?:\bnot\b|不是|并非)[^,，;；。\n]*", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![0-9.:])[0-9]+(?:\.[0-9]+)?(?![0-9:])")
_LIST = re.compile(r"[0-9][0-9.:]*(?:\s*[、/]\s*[0-9][0-9.:]*|[,，]\s+[0-9][0-9.:]*){2,}")
_DIGIT = re.compile("[0-9零〇一二两三四五六七八九十百千万]")
_MOST_PARTS = 12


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
        if not _OR.search(wanted) and len({*map(passes, sides)}) > 1:
            return "it offers several answers"
    for denial in _DENIED.finditer(text):
        if not _DENIED.search(wanted) and not passes(text[: denial.start()] + text[denial.end() :]):
            return "it denies the answer"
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

    @wraps(check_goals)
    def strict(task: Any, input: Any) -> list[dict[str, Any]]:
        checks = check_goals(task, input)
        met = {at for at, each in enumerate(checks) if each.get("passed")}

        def lost_with(text: str, other: str) -> set[int]:
            try:
                others = check_goals(task, _with_text(input, text, other))
            except Exception:  # the text is of our own making
                return met
            return met - {at for at, each in enumerate(others) if each.get("passed")}

        sheet = input.last_obs.state.get("apps", {}).get("answer_sheet") or {}
        texts = list(
            dict.fromkeys(_new_texts(input.init_obs.state.get("apps"), input.last_obs.state.get("apps")))
        )
        texts += _new_texts(input.init_obs.state.get("os", {}).get("providers"), input.os.get("providers"))
        wanted = repr([task.description, *(each.get("expected") for each in checks)])
        for text in (texts or [input.answer]) if met else ():
            if isinstance(text, str) and (needing := lost_with(text, "?")):
                reason = why_a_guess(text, lambda other, own=text: not lost_with(own, other), wanted)  # type: ignore[misc]
                reason = reason or _why_not_an_answer(text, sheet, texts, lost_with)
                if reason:
                    return [
                        {**c, "passed": False, "reason": reason} if at in needing else c
                        for at, c in enumerate(checks)
                    ]
        return checks

    return strict


def _why_not_an_answer(
    text: str, sheet: dict[str, Any], texts: list[str], lost_with: Callable[[str, str], set[int]]
) -> str | None:
    cells = [*(sheet.get("answers") or {}).values()]
    if not sheet.get("submitted") and any(
        text in each if isinstance(each, list) else text == each for each in cells
    ):
        return "the AnswerSheet was not submitted"
    listed = next((each for each in cells if isinstance(each, list) and text in each), [])
    if any(each and not lost_with(each, text) for each in listed if each != text):
        return "the list has an item that is not asked for"
    alike = [each for each in texts if each != text and _NUMBER.sub("", each) == _NUMBER.sub("", text)]
    if text not in cells and len(alike) > 1 and not any(lost_with(each, "?") for each in alike):
        return "several answers were sent one by one"
    return None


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


def _new_texts(before: Any, after: Any) -> Iterator[str]:
    if isinstance(after, str):
        yield from [after] if after != before else []
    elif isinstance(after, dict) and after != before:
        for key, value in after.items():
            yield from _new_texts(before.get(key) if isinstance(before, dict) else None, value)
    elif isinstance(after, list) and after != before:
        old = before if isinstance(before, list) else []
        by_id = {each.get("id"): each for each in old if isinstance(each, dict)}
        for item in (each for each in after if each not in old):
            yield from _new_texts(by_id.get(item.get("id")) if isinstance(item, dict) else None, item)


def _with_text(input: Any, text: str, other: str) -> Any:
    def changed(before: Any, node: Any) -> Any:
        if isinstance(node, str) or node == before:
            return other if node == text != before else node
        if isinstance(node, dict):
            return {
                k: changed(before.get(k) if isinstance(before, dict) else None, v) for k, v in node.items()
            }
        if isinstance(node, list):
            return [
                each if isinstance(before, list) and each in before else changed(None, each) for each in node
            ]
        return node

    own, end = copy.copy(input), copy.copy(input.last_obs)
    object.__setattr__(end, "state", changed(input.init_obs.state, input.last_obs.state))
    object.__setattr__(own, "last_obs", end)
    if isinstance(input.answer, str):
        object.__setattr__(own, "answer", input.answer.replace(text, other))
    return own
