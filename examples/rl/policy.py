"""A softmax over the screen's actions, with one weight for each feature that an action has."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Action = dict[str, Any]
Feature = tuple[object, ...]


@dataclass(frozen=True)
class Option:
    name: str
    action: Action
    features: list[Feature]


@dataclass(frozen=True)
class Choice:
    options: list[Option]
    chances: NDArray[np.float64]
    taken: Option


def options_on(
    instruction: str, elements: Sequence[Mapping[str, Any]], earlier: Sequence[str]
) -> list[Option]:
    """The policy sees the instruction, the elements and its own earlier actions, and nothing of the judge."""
    words = sorted(set(instruction.lower().split()))
    quoted = re.findall("“(.+?)”", instruction)
    previous = earlier[-1] if earlier else ""

    def option(name: str, action: Action, text: str = "") -> Option:
        is_named = name not in earlier and any(phrase in text for phrase in quoted)
        by_word: list[Feature] = [("word", word, previous, name) for word in words]
        return Option(name, action, [("after", previous, name), ("named", is_named), *by_word])

    taps = [
        option(element["id"] or element["text"], {"type": "CLICK", "element": index}, element["text"])
        for index, element in enumerate(elements)
        if element["kind"] == "control"
    ]
    return [*taps, *(option(kind, {"type": kind}) for kind in ("BACK", "COMPLETE"))]


class Policy:
    def __init__(self, rng: np.random.Generator, learning_rate: float) -> None:
        self._rng, self._rate = rng, learning_rate
        self._weights: defaultdict[Feature, float] = defaultdict(float)

    def choose(self, options: list[Option]) -> Choice:
        scores = np.array([self._score(option) for option in options])
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        return Choice(options, chances, options[self._rng.choice(len(options), p=chances)])

    def reinforce(self, choice: Choice, advantage: float) -> None:
        """One step along the gradient of the choice's log-probability."""
        for option, chance in zip(choice.options, choice.chances, strict=True):
            push = self._rate * advantage * ((option is choice.taken) - chance)
            for feature in option.features:
                self._weights[feature] += push * _size(feature, option)

    def _score(self, option: Option) -> float:
        return sum(self._weights[feature] * _size(feature, option) for feature in option.features)


def _size(feature: Feature, option: Option) -> float:
    """All the instruction's words together weigh as much as one other feature."""
    return (len(option.features) - 2) ** -0.5 if feature[0] == "word" else 1.0
