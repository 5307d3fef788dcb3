"""What fragments are made with: one app on the phone, its model, and how a program spells its parts."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.appmodel.bench import AppBench, Unsuitable
from taskkit.appmodel.crawl.explore.names import unused
from taskkit.appmodel.format import OperationStep
from taskkit.author.fragments.fragment import literal
from taskkit.base.names import is_name, snake
from taskkit.program.lexicon import Lexicon
from taskkit.program.reader import name_of_app
from taskkit.program.schema import AppSchema
from taskkit.state.paths import Filter, Key, Segment, render

# MobileGym's task classes have attributes of these names.
_TAKEN = ("task_name", "self", "id", "name")


@dataclass(frozen=True)
class Bench(AppBench):
    schema: AppSchema
    most_items: int
    """Each record that a task may be about costs a run when it is built, and another in every proof."""

    @property
    def lexicon(self) -> Lexicon:
        """In the language of the instructions."""
        return self.schema.lexicon

    @property
    def own(self) -> Lexicon:
        """In the language of the app."""
        return self.schema.own

    @property
    def name(self) -> str:
        return name_of_app(self.app.id)

    def pick_name(self, stem: str, taken: Collection[str] = ()) -> str:
        own = snake(stem)
        return unused(f"new_{own}" if own in (*_TAKEN, self.name, *taken) else own, taken)

    def code_of(self, path: str) -> str:
        """Of a list or a value that lies in no record."""
        roots = (pair for pair in self.schema.roots.items() if f"{path}.".startswith(f"{pair[1]}."))
        root, own = max(roots, key=lambda pair: (len(pair[1]), is_name(pair[0])), default=("", ""))
        return self.name + dotted(root + path.removeprefix(own))

    def look(self, steps: Sequence[OperationStep], pick: str = "", **options: Any) -> str:
        """The steps, and any `start` and `end`, are templates over the record of that pick."""
        parts = [*map(literal, as_written(steps)), *(f"{k}={literal(v)}" for k, v in options.items() if v)]
        code = f"{self.name}.look({', '.join(parts)})"
        return re.sub(rf"(?<!\{{)\{{{pick}(?=[.}}])", f"{{${pick}", code) if pick else code


def as_written(steps: Sequence[OperationStep]) -> list[str | Mapping[str, Any]]:
    return [{"id": s.id, "params": s.params} if s.params or "{" in s.id else s.id for s in steps]


def dotted(keys: str) -> str:
    if not all(map(is_name, keys.split("."))):
        raise Unsuitable(f"a program cannot name `{keys}`")
    return f".{keys}"


def keys_of(segments: Sequence[Segment]) -> list[str]:
    """The keys of a path below its app."""
    return [part.name for part in segments[2:] if isinstance(part, Key)]


def marked_path(segments: Sequence[Segment], item_id: object = None) -> str:
    """As a ledger has it, with a star for whatever picks an item."""
    parts = (
        "[*]" if isinstance(part, Filter) else ".*" if part == Key(str(item_id)) else f".{render([part])}"
        for part in segments
    )
    return "".join(parts).lstrip(".")
