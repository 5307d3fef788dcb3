"""What goals are made with: one app on the phone, and the words to say it in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from taskkit.appmodel.bench import AppBench
from taskkit.author.wording import Wording
from taskkit.program.lexicon import Lexicon
from taskkit.state.paths import Filter, Key, Segment, render


@dataclass(frozen=True)
class Bench(AppBench):
    lexicon: Lexicon
    """In the language of the instructions."""
    own: Lexicon
    """In the language of the app."""
    wording: Wording


def keys_of(segments: Sequence[Segment]) -> list[str]:
    """The keys of a path below its app."""
    return [part.name for part in segments[2:] if isinstance(part, Key)]


def shape_of(segments: Sequence[Segment], item_id: object = None) -> str:
    """The path with a star for whatever picks an item."""
    parts = (
        "[*]" if isinstance(part, Filter) else ".*" if part == Key(str(item_id)) else f".{render([part])}"
        for part in segments
    )
    return "".join(parts).lstrip(".")
