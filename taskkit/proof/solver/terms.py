"""Comparing an instruction with the words on a control, in an id or in a route."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from taskkit.base.files import read_text
from taskkit.base.names import words
from taskkit.base.resources import bundled

Terms = frozenset[str]
"""Stems of words, pairs of Chinese characters, and meanings such as `#delete`."""
Weights = Mapping[str, float]

_HAN_RUN = re.compile("[\u3400-\u9fff]+")
_TIME = re.compile(r"\d\d?:\d\d")
_STEM = 6


@dataclass(frozen=True)
class _Lexicon:
    fillers: frozenset[str]
    han_fillers: re.Pattern[str]
    meanings: dict[str, list[str]]


@cache
def _lexicon() -> _Lexicon:
    table = tomllib.loads(read_text(bundled("generators") / "solving.toml"))
    han = sorted((word for word in table["fillers"] if not word.isascii()), key=len, reverse=True)
    return _Lexicon(frozenset(table["fillers"]), re.compile("|".join(han)), table["meanings"])


@lru_cache(maxsize=20_000)
def terms_of(text: str) -> Terms:
    lexicon = _lexicon()
    spelt = set(words(_TIME.sub(" ", text))) - lexicon.fillers
    runs = _HAN_RUN.findall(lexicon.han_fillers.sub(" ", text))
    meanings = (
        f"#{meaning}"
        for meaning, synonyms in lexicon.meanings.items()
        if any(word in (spelt if word.isascii() else text) for word in synonyms)
    )
    return frozenset(
        {
            *(word.removesuffix("s")[:_STEM] for word in spelt if len(word) > 1 or word.isdigit()),
            *(run[at : at + 2] for run in runs for at in range(max(len(run) - 1, 1))),
            *meanings,
        }
    )


def fit(label: Terms, wanted: Weights) -> float:
    """From 0 to about 1: more for each wanted term that the label has, and for having little else."""
    found = [wanted[term] for term in sorted(label) if term in wanted]
    if not found:
        return 0.0
    weight = sum(found)
    return 1.3 * weight / (weight + 1.2) * (0.35 + 0.65 * len(found) / len(label))


def joint(*fits: float) -> float:
    """Of several labels of one thing."""
    best, *others = sorted(fits, reverse=True)
    return best + 0.4 * max(others, default=0.0)
