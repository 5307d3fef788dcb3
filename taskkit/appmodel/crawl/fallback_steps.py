"""What a person might try on a page when the control that they want is not there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from taskkit.appmodel.crawl.walk import Walk, distinct
from taskkit.base.names import words
from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.state.leaves import leaves
from taskkit.state.paths import Key

PLAIN_TEXT = "Hello there"
NUMBER = "12"

_PHONE_NUMBER = "13800000172"
# So many fields has a form with a recipient and a text.
_ADDRESSED_FORM = (2, 3)
_LONG_NUMBERS = ("7395", _PHONE_NUMBER, "6222000000000004")
_HAN_RUN = re.compile("[\u3400-\u9fff]+")
_TERM = re.compile(r"\w{2,}(?: \w+)*")


@dataclass(frozen=True)
class Move:
    steps: tuple[Step, ...]
    kind: str
    """`tap` for an untagged control, `action` for a tagged one, or `typing`."""
    label: str

    def __str__(self) -> str:
        return ", ".join(map(str, self.steps)) if len(self.steps) < 4 else f"typing {self.label!r}"


def likeness(label: str, wanted: str) -> float:
    """The share of a label's words, or pairs of Chinese characters, that `wanted` has too."""
    tokens = _tokens(label)
    return len(tokens & _tokens(wanted)) / len(tokens) if tokens else 0.0


def untagged_taps(walk: Walk) -> list[Move]:
    """Of the like controls in the rows that are scrolled away, one will do."""
    moves: dict[str, Move] = {}
    for control in walk.controls:
        if control.kind == "untagged" and control.step and not control.disabled:
            is_of_a_list = "row" in control.step.params and not control.point
            key = f"{control.shape} {control.lines} {control.drawing}" if is_of_a_list else str(control.step)
            moves.setdefault(key, Move((control.step,), "tap", control.first_words))
    return list(moves.values())


def other_actions(walk: Walk, wanted_id: str) -> list[Move]:
    """The first control of each other action on the page."""
    firsts: dict[str, Control] = {}
    for control in walk.controls:
        if control.kind == "action" and control.id not in (None, wanted_id) and control.value is None:
            firsts.setdefault(str(control.id), control)
    usable = [control for control in firsts.values() if not (control.covered or control.disabled)]
    return [Move((walk.step_for(c, c.params),), "action", f"{c.label} {c.id}") for c in usable]


def fields_of(walk: Walk) -> list[Control]:
    return [control for control in walk.controls if control.value is not None and not control.covered]


def filling(walk: Walk, text: str, *, only_empty: bool = False) -> tuple[Step, ...]:
    """The steps that put `text` into the page's fields."""
    fields = [each for each in fields_of(walk) if each.takes_text and each.is_usable]
    wanted = (field for field in fields if not (only_empty and field.value))
    return tuple(distinct(field.typing(text, is_alone=len(fields) == 1) for field in wanted))


def addressings(walk: Walk) -> list[tuple[Step, ...]]:
    """A short form with a phone number in one field. It comes last, as its suggestions may hide the rest."""
    fields = [each for each in fields_of(walk) if each.takes_text and each.is_usable]
    steps = tuple(distinct(each.typing(PLAIN_TEXT) for each in fields))
    return [
        (*steps[:at], *steps[at + 1 :], step.given(value=_PHONE_NUMBER))
        for at, step in enumerate(steps if len(steps) in _ADDRESSED_FORM else ())
    ]


def typings(walk: Walk, hints: Sequence[str]) -> list[Move]:
    """Ways to fill the page's fields or its keypad: with what is sought, what was seen, or a number."""
    moves = []
    if fields_of(walk):
        sought = [term for hint in hints for term in _TERM.findall(hint)[::-1][:1]]
        texts = [NUMBER, *sought, *_seen_before(walk), *_stored(walk, "phone", "name"), *_LONG_NUMBERS[1:]]
        moves += [
            Move(steps, "typing", text) for text in dict.fromkeys(texts) if (steps := filling(walk, text))
        ]
    keys = {control.text.partition("\n")[0] for control in walk.controls if not control.covered}
    if keys >= set("0123456789"):
        for code in dict.fromkeys([*stored_codes(walk), NUMBER, _LONG_NUMBERS[0]]):
            moves.append(Move(tuple(Step("system.tap", {"text": digit}) for digit in code), "typing", code))
    return moves


def stored_codes(walk: Walk) -> list[str]:
    """The user's own, which a keypad may ask for."""
    return [code for code in _stored(walk, "password", "pin") if code.isascii() and code.isdigit()]


def _seen_before(walk: Walk) -> Iterator[str]:
    """The longest text of the pages just passed, which a search over them would find."""
    for hop in reversed(walk.hops[-3:]):
        if hop.origin and hop.origin.texts:
            yield max(hop.origin.texts, key=len)[:4].strip()


def _stored(walk: Walk, *kinds: str) -> Iterator[str]:
    """For each kind of field, a value that the state holds: a record's if there is one."""
    for kind in kinds:
        found = [
            (all(isinstance(part, Key) for part in path), value)
            for path, value in leaves(walk.state_of_app)
            if isinstance(value, str) and value and isinstance(path[-1], Key) and kind in words(path[-1].name)
        ]
        if found:
            yield min(found, key=lambda entry: entry[0])[1]


def _tokens(text: str) -> set[str]:
    pairs = {run[i : i + 2] for run in _HAN_RUN.findall(text) for i in range(max(len(run) - 1, 1))}
    # Stems, so that "blacklisted" finds "blacklist".
    return pairs | {word[:6] for word in words(text) if len(word) > 1}
