"""A planned page, as a React page of a MobileGym app."""

from __future__ import annotations

from collections.abc import Mapping

from taskkit.appmodel.crawl.explore.names import unused
from taskkit.base.names import pascal, snake
from taskkit.scaffold.apps.page_code import PageCode, appending, bare, block, list_of
from taskkit.scaffold.declared.model import (
    Append,
    Assign,
    Control,
    Deed,
    Draft,
    Effect,
    GoBack,
    Move,
    Page,
    Pairs,
    RecordField,
    Remove,
    member,
)
from taskkit.scaffold.declared.transitions import ICONS
from taskkit.scaffold.script import Code, Nest, call, mapping, names_used, one_line, quoted, render, wrapped

_BINDERS = {"longPress": "bindLongPress", "doubleTap": "bindDoubleTap"}
_GESTURES = ("back", "bindBack", "bindDoubleTap", "bindInput", "bindLongPress", "bindTap", "go")
_MODULES = {
    "../components/controls": (
        "Button",
        "Chip",
        "Field",
        "IconButton",
        "OptionRow",
        "Row",
        "SwitchRow",
        "Tab",
    ),
    "../components/layout": ("Chips", "Missing", "Note", "Profile", "Screen", "Section", "Sheet", "TabBar"),
    "../hooks/useAnywhere": ("useAnywhere",),
    "../hooks/useDraft": ("useDraft",),
    "../hooks/useStrings": ("useStrings",),
    "../navigation": ("usePlace",),
    "../records": ("itemOf", "nextId", "removeItem"),
    "../res/icons": tuple(sorted(f"Ic{pascal(name)}" for name in ICONS)),
}


class Strings:
    """The texts of an app by key, as MobileGym wants them in `res/strings.ts`."""

    def __init__(self, common: Mapping[str, str]) -> None:
        self.table = dict(common)
        self._keys = {text: key for key, text in common.items()}

    def key(self, text: str, hint: str) -> str:
        if text not in self._keys:
            self._keys[text] = unused(snake(hint or text, "text"), {*self.table, "constructor"})
            self.table[self._keys[text]] = text
        return self._keys[text]


def binder_of(move: Move) -> str:
    return _BINDERS.get(move.gesture, "bindTap")


def element(name: str, props: Mapping[str, Code | None], children: list[Code] | None = None) -> Nest:
    attributes = [wrapped(f"{key}={{", code, "}") for key, code in props.items() if code]
    if not children:
        return Nest(f"<{name}", attributes, "/>", separator="", padding=" ")
    opening = " ".join([name, *map(one_line, attributes)])
    return Nest(f"<{opening}>", children, f"</{name}>", separator="", tall=True)


class ModulePage(PageCode):
    def __init__(self, page: Page, words: Mapping[str, str], strings: Strings, class_name: str) -> None:
        super().__init__(page, words)
        self._strings = strings
        self._class_name = class_name

    def source(self) -> str:
        statements = self._statements()
        store, gestures = f"use{self._class_name}Store", f"use{self._class_name}Gestures"
        code = render(block("", statements))
        hooks = {
            "useStrings()": names_used(code, ("s",)),
            "useAnywhere()": names_used(code, ("anywhere",)),
            f"{store}()": names_used(code, ("data",)),
        }
        parts = {
            "usePlace()": names_used(code, ("params", "search", "state")),
            "useDraft()": names_used(code, ("temp", "setTemp")),
            f"{gestures}()": names_used(code, _GESTURES),
        }
        head: list[Code] = [f"const {names[0]} = {hook}" for hook, names in hooks.items() if names]
        head += [f"const {{ {', '.join(names)} }} = {hook}" for hook, names in parts.items() if names]
        code = render(block(f"export default function {self.page.route.component}()", [*head, *statements]))
        modules = {**_MODULES, f"../hooks/{gestures}": (gestures,), "../state": (store,)}
        imports = [
            render(Nest("import {", names, f"}} from {quoted(module)};", padding=" "))
            for module, offered in sorted(modules.items())
            if (names := names_used(code, offered))
        ]
        return "\n".join([*imports, "", code, ""])

    def _statements(self) -> list[Code]:
        page = self.page
        statements: list[Code] = []
        if page.record:
            collection, parameter = page.record
            found = f"{list_of(collection)}.find(({{ id }}) => id === {member('params', parameter)})"
            statements += [f"const record = {found}", "if (!record) return <Missing />"]
        props: dict[str, Code | None] = {"title": self.title()}
        if not isinstance(props["title"], str):
            statements.append(wrapped("const title = ", self.title()))
            props["title"] = "title"
        if (test := self.has_back()) is not None:
            props["back"] = f"{test} && bindBack()" if test else "bindBack()"
        slots = {
            "actions": ("", self.controls(page.icons)),
            "footer": ("TabBar", self.controls(page.tabs)),
            "overlay": ("", self.sheets()),
        }
        for name, (holder, children) in slots.items():
            if children:
                statements.append(_bracketed(f"const {name} = ", element(holder, {}, children)))
                props[name] = name
        body: list[Code] = [element("Chips", {}, self.controls(page.chips))] if page.chips else []
        body += ["<Profile name={record.name} detail={record.detail} />"] if page.record else []
        body += self.sections(page.sections)
        if page.empty:
            body.append(self.only_in(page.empty, "<Note text={s.empty} />"))
        return [*statements, _bracketed("return ", element("Screen", props, body))]

    def text(self, words: str, hint: str = "") -> str:
        return f"s.{self._strings.key(words, hint)}"

    def child(self, expression: Code) -> Code:
        return wrapped("{", expression, "}")

    def guarded(self, test: str, code: Code) -> Code:
        return _bracketed(f"{test} && ", code)

    def section(self, heading: str | None, rows: list[Code]) -> Code:
        return element("Section", {"heading": heading}, rows)

    def sheet(self, title: str, sections: list[Code]) -> Code:
        return element("Sheet", {"title": title, "cancel": "bindBack()"}, sections)

    def control(self, control: Control, title: str) -> Code:
        name, shows = {
            "icon": ("IconButton", "value"),
            "chip": ("Chip", "chosen"),
            "tab": ("Tab", "chosen"),
            "field": ("Field", "value"),
            "switch": ("SwitchRow", "on"),
            "option": ("OptionRow", "chosen"),
            "button": ("Button", "value"),
        }.get(control.look, ("Row", "value"))
        is_sample = name == "Row" and control.each and control.each.has_samples
        props = {
            "key": "item.id" if control.each else None,
            "icon": control.icon and f"Ic{pascal(control.icon)}",
            "label": title,
            "avatar": "item.name" if is_sample else None,
            "detail": "item.detail" if is_sample else None,
            shows: control.value and bare(control.value),
            "control": _binding(control),
        }
        return element(name, props)


def _bracketed(before: str, code: Code) -> Code:
    return Nest(f"{before}(", [code], ")", separator="")


def _binding(control: Control) -> Code | None:
    deed, move = control.deed, control.move
    if deed and control.look == "field":
        options = _options(deed.params) | {"onInput": _handler(deed, "(text) =>")}
        return call("bindInput", quoted(deed.id), mapping(options))
    if deed:
        options = _options(deed.params) | {"onTrigger": _handler(deed, "() =>", move)}
        spec = mapping({"kind": quoted("action"), "id": quoted(deed.id)})
        return call(binder_of(move) if move else "bindTap", spec, mapping(options))
    if move is None:
        return None
    given = [mapping(_options(move.params))] if move.params else []
    if move.from_anywhere:
        return call(member("anywhere", move.id), *given)
    return call(binder_of(move), quoted(move.id), *given)


def _options(pairs: Pairs) -> dict[str, Code]:
    return {"params": mapping({key: bare(code) for key, code in pairs})} if pairs else {}


def _handler(deed: Deed, opening: str, move: Move | None = None) -> Code:
    stored = [code for effect in deed.effects if (code := _stored(effect))]
    assigned = (effect for effect in deed.effects if isinstance(effect, Assign))
    drafts = {each.place.key: bare(each.value) for each in assigned if isinstance(each.place, Draft)}
    statements: list[Code] = []
    if stored:
        statements.append(wrapped("data.update(", block("(next) =>", stored), ")"))
    if drafts:
        statements.append(call("setTemp", mapping(drafts)))
    statements += [f"back({each.steps})" for each in deed.effects if isinstance(each, GoBack)]
    if move:
        statements.append(call("go", quoted(move.id), *_options(move.params).values()))
    return wrapped(f"{opening} ", statements[0]) if len(statements) == 1 else block(opening, statements)


def _stored(effect: Effect) -> Code | None:
    """The effect as a change to `next`, the store's next state."""
    if isinstance(effect, Append):
        return appending(effect, f'nextId("", {list_of(effect.collection)})', "next")
    if isinstance(effect, Remove):
        return f"removeItem({list_of(effect.collection, 'next')}, {effect.variable}.id)"
    if isinstance(effect, GoBack) or isinstance(place := effect.place, Draft):
        return None
    if isinstance(place, RecordField):
        holder = f"itemOf({list_of(place.collection, 'next')}, {place.variable}.id)"
        return f"{holder}.{place.key} = {bare(effect.value)}"
    return f"{'.'.join(('next', *place.path))} = {bare(effect.value)}"
