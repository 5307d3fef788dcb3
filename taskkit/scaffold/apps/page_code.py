"""The code of a planned page, as far as it is the same on both phones."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from taskkit.scaffold.declared.data import Collection
from taskkit.scaffold.declared.model import Append, Control, Page, Section, Sheet, States, constant
from taskkit.scaffold.script import Code, Nest, call, mapping, quoted, wrapped


class PageCode(ABC):
    def __init__(self, page: Page, words: Mapping[str, str]) -> None:
        self.page = page
        self.words = words
        self.everywhere = frozenset(page.states)

    @abstractmethod
    def text(self, words: str, hint: str = "") -> str:
        """Code for a text on the screen. `hint` is the id that it belongs to."""

    @abstractmethod
    def control(self, control: Control, title: str) -> Code: ...

    @abstractmethod
    def section(self, heading: str | None, rows: list[Code]) -> Code: ...

    @abstractmethod
    def sheet(self, title: str, sections: list[Code]) -> Code: ...

    def child(self, expression: Code) -> Code:
        """An expression among the children of an element."""
        return expression

    def only_in(
        self, states: States, code: Code, within: States | None = None, also: Sequence[str] = ()
    ) -> Code:
        """`within` are the states that the code around it is drawn in. `also` are further tests."""
        tests = [*([] if states >= (within or self.everywhere) else [self.test(states)]), *also]
        return self.child(self.guarded(" && ".join(tests), code)) if tests else code

    def guarded(self, test: str, code: Code) -> Code:
        return wrapped(f"{test} && ", code)

    def test(self, states: States) -> str:
        among = [state for state in self.page.states if state in states]
        others = [state for state in self.page.states if state not in states]
        if len(among) == 1 or len(others) == 1:
            return f"state === {quoted(among[0])}" if len(among) == 1 else f"state !== {quoted(others[0])}"
        listed = ", ".join(map(quoted, others if len(others) < len(among) else among))
        return f"{'!' * (len(others) < len(among))}[{listed}].includes(state)"

    def title(self) -> Code:
        titles = self.page.titles
        if len(set(titles.values())) == 1:
            return self.text(titles[self.page.states[0]], self.page.states[0])
        return wrapped(
            "", mapping({state: self.text(text, state) for state, text in titles.items()}), "[state]"
        )

    def has_back(self) -> str | None:
        """A test, which is empty if it always holds. None if it never does."""
        states = self.page.with_back
        return None if not states else "" if states == self.everywhere else self.test(states)

    def controls(self, shown: Mapping[Control, States], within: States | None = None) -> list[Code]:
        codes = []
        for control, states in shown.items():
            tests = [control.value] if control.look == "value" and control.value else []
            codes.append(self.only_in(states, self.control(control, self._label(control)), within, tests))
        return codes

    def sections(self, sections: Iterable[Section], within: States | None = None) -> list[Code]:
        return [self._section(section, within) for section in sections]

    def sheets(self) -> list[Code]:
        return [self._sheet(sheet) for sheet in self.page.sheets]

    def _sheet(self, sheet: Sheet) -> Code:
        states = frozenset({sheet.state})
        title = self.text(sheet.title, sheet.state)
        return self.only_in(states, self.sheet(title, self.sections(sheet.sections, states)))

    def _section(self, section: Section, within: States | None) -> Code:
        if section.each is None:
            rows = self.controls(section.controls, section.states)
            return self.only_in(section.states, self.section(None, rows), within)
        [control] = section.controls
        row = self.control(control, control.item_title)
        loop = Nest(f"{list_of(section.each)}.map((item) => (", [row], "))", separator="")
        code = self.section(self._label(control), [self.child(loop)])
        tests = [] if section.each.has_samples else [f"{list_of(section.each)}.length > 0"]
        return self.only_in(section.states, code, within, tests)

    def _label(self, control: Control) -> str:
        bound = control.deed or control.move
        return self.text(control.label, bound.id if bound else control.group)


def list_of(collection: Collection, root: str = "data") -> str:
    return ".".join((root, *collection.path))


def appending(effect: Append, new_id: str, root: str = "data") -> Code:
    collection = effect.collection
    fields = {key: constant(value) for key, value in collection.fields.items()} | dict(effect.values)
    ids = dict.fromkeys(("id", *collection.aliases), new_id)
    return call(
        f"{list_of(collection, root)}.push", mapping(ids | {key: bare(code) for key, code in fields.items()})
    )


def bare(code: str) -> str:
    """A draft's value without the brackets that it needs only beside an operator."""
    return code[1:-1] if code.startswith("(temp.") and code.endswith(")") else code


def block(opening: str, statements: list[Code]) -> Nest:
    return Nest(f"{opening} {{", statements, "}", separator=";", tall=True)
