"""A fragment: the lines of a program for one goal, which a family makes a task of, alone or with others."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import Template
from typing import Any, Literal, Self

from taskkit.base.templates import escape, placeholder, reworded
from taskkit.source.python_literals import written_out
from taskkit.workspace.ledger import GoalMark, judge_of

Kind = Literal[
    "switch", "option", "text", "mark", "create", "edit", "delete", "search", "bulk",
    "visit", "read", "read_several", "count", "extreme", "compare", "pattern",
]  # fmt: skip


def literal(value: Any) -> str:
    """A value as a program writes it, safe in the lines of a fragment."""
    return written_out(value).replace("$", "$$")


@dataclass(frozen=True)
class Choice:
    """What one pick draws from."""

    values: Sequence[Any]
    """With `drawn`, only an example."""
    labels: Sequence[str] = ()
    drawn: str = ""
    """The pick's arguments, where it lists no values."""
    records: str = ""
    """The list whose records the values name."""
    by: str = ""
    """The field that holds those names, if it is not their title."""

    @property
    def code(self) -> str:
        if self.records:
            by = f", by={literal(self.by)}" if self.by else ""
            return f"pick({self.records}, among={literal(self.values)}{by})"
        labelled = self.labels and dict(zip(self.labels, self.values, strict=True))
        return f"pick({self.drawn or literal(labelled or self.values)})"

    def said(self, position: int) -> str:
        return self.labels[position] if self.labels else str(self.values[position])

    def keeping(self, positions: Sequence[int]) -> Choice:
        labels = [self.labels[at] for at in positions] if self.labels else ()
        return replace(self, values=[self.values[at] for at in positions], labels=labels)


@dataclass(frozen=True)
class Listed:
    """The list that a goal is about, and the field by which it calls a record."""

    path: str
    field: str
    pick: str = ""
    """The one that names the record, or gives a new one its name."""
    like: Sequence[Any] = ()
    """The ids of the records that it is known to work for."""


@dataclass(frozen=True)
class Fragment:
    """In its code `$name` stands for a pick, and in its words `{name}`."""

    kind: Kind
    stem: str
    """Of the class's name."""
    marks: Sequence[GoalMark]
    lines: Sequence[str]
    picks: Mapping[str, Choice] = field(default_factory=dict)
    setup: Sequence[str] = ()
    """Lines that stand outside any `if`."""
    asked: Mapping[str, str] = field(default_factory=dict)
    """The code of each answer, by its label."""
    clauses: Sequence[str] = ()
    """Ways to say it inside a sentence: a deed, or for a question the thing asked for."""
    slots: Mapping[str, str] = field(default_factory=dict)
    listed: Listed | None = None
    test: str = ""
    """A condition on what it shows, which the slot `test` says."""
    typed: str = ""
    """The pick whose value it types."""
    carries: str = ""
    """The kind of the value that it reads or types."""
    takes_any_text: bool = False
    page: str = ""
    agent_actions: int = 0
    changes: Sequence[str] = ()
    pattern: str = ""

    @property
    def apps(self) -> list[str]:
        return list(dict.fromkeys(mark.app for mark in self.marks))

    @property
    def actions(self) -> list[str]:
        return list(dict.fromkeys(action for mark in self.marks for action in mark.actions))

    @property
    def judge(self) -> str:
        return judge_of(self.stem, self.marks, self.pattern)

    def program(self, instructions: Sequence[str]) -> str:
        question = [f"ask({{{', '.join(f'{literal(k)}: {v}' for k, v in self.asked.items())}}})"]
        lines = [
            *map(literal, instructions),
            *[""] * bool(instructions),
            *(f"{name} = {choice.code}" for name, choice in self.picks.items()),
            *self.setup,
            *self.lines,
            *question * bool(self.asked),
        ]
        return Template("\n".join(lines) + "\n").substitute({name: name for name in self.picks})

    def example(self, template: str) -> str:
        """The words with the first value of each pick."""
        return reworded(template, {name: escape(choice.said(0)) for name, choice in self.picks.items()})

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def given(self, name: str, code: str, said: str) -> Self:
        """With this code and these words in the place of a pick."""

        def own(line: str) -> str:
            return Template.pattern.sub(lambda found: code if found["named"] == name else found[0], line)

        return self.but(
            picks={other: choice for other, choice in self.picks.items() if other != name},
            lines=[*map(own, self.lines)],
            setup=[*map(own, self.setup)],
            asked={label: own(value) for label, value in self.asked.items()},
            test=own(self.test),
            clauses=[reworded(clause, {name: said}) for clause in self.clauses],
            slots={slot: reworded(text, {name: said}) for slot, text in self.slots.items()},
        )

    def fixed(self, name: str, position: int) -> Self:
        choice = self.picks[name]
        return self.given(name, literal(choice.values[position]), escape(choice.said(position)))

    def renamed(self, old: str, new: str) -> Self:
        picks = {new if name == old else name: choice for name, choice in self.picks.items()}
        listed = replace(self.listed, pick=new) if self.listed and self.listed.pick == old else self.listed
        typed = new if self.typed == old else self.typed
        return self.given(old, f"${new}", placeholder(new)).but(picks=picks, listed=listed, typed=typed)
