"""Laying out each route's controls on a page."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from taskkit.nav.declaration import Declaration, Route
from taskkit.nav.model import Node
from taskkit.nav.screens import Screens
from taskkit.scaffold.declared.actions import Deeds
from taskkit.scaffold.declared.data import Data
from taskkit.scaffold.declared.lists import Lists
from taskkit.scaffold.declared.model import Control, GoBack, Page, Section, Sheet, States, member
from taskkit.scaffold.declared.overlays import page_under
from taskkit.scaffold.declared.transitions import Moves

MAX_TABS = 6
# From the top of a page down.
_ORDER = ("value", "field", "switch", "option", "button", "row")


@dataclass(frozen=True)
class Plan:
    pages: list[Page]
    data: Data


def plan_app(declaration: Declaration, words: Mapping[str, Any]) -> Plan:
    """The declaration must be a completed one."""
    planner = _Planner(declaration, words)
    return Plan([planner.page(route) for route in declaration.routes], planner.data)


class _Planner:
    def __init__(self, declaration: Declaration, words: Mapping[str, Any]) -> None:
        self._words = words
        self.data = Data(words["samples"]["names"], words["samples"]["detail"])
        self._screens = Screens(declaration.routes, any_order=True)
        self._home = self._screens.nodes[self._screens.entry].route_path
        self._lists = Lists(declaration, self.data)
        self._moves = Moves(declaration, self._screens, self._lists)

    def page(self, route: Route) -> Page:
        nodes = self._screens.of_route[route.path]
        parameter = next(reversed(route.params), None)
        record = (self._lists.of_parameter(route.path, parameter), parameter) if parameter else None
        under = {node.id: page_under(node, nodes) for node in nodes}
        drafts: set[str] = set()
        own = {}
        for node in nodes:
            deeds = Deeds(
                node,
                self.data,
                self._lists,
                record[0] if record else None,
                is_overlay=under[node.id] is not None,
                is_home=node.id == self._screens.entry,
                taken_drafts=drafts,
            )
            own[node.id] = self._controls(node, deeds.controls(self._words["common"]["entries"]))

        shown: dict[Control, States] = {}
        titles, with_back, empty, sheets = {}, set(), set(), []
        for node in nodes:
            page = under[node.id] or node
            controls = self._with_bars(page, own[page.id])
            for control in controls:
                shown[control] = shown.get(control, frozenset()) | {node.state_id}
            titles[node.state_id] = page.description or route.description
            is_tab = any(control.look == "tab" and control.value for control in controls)
            is_chip_of_home = route.path == self._home and any(each.look == "chip" for each in controls)
            if page.id != self._screens.entry and not is_tab and not is_chip_of_home:
                with_back.add(node.state_id)
            if not record and all(control.look not in _ORDER for control in controls):
                empty.add(node.state_id)
            if page is not node:
                sections = _sections(dict.fromkeys(own[node.id], frozenset({node.state_id})))
                sheets.append(Sheet(node.state_id, node.description, sections))
        order = list(self._moves.tabs)
        tabs = sorted(_looking("tab", shown).items(), key=lambda entry: order.index(entry[0].group))
        return Page(
            route=route,
            states=[node.state_id for node in nodes],
            titles=titles,
            record=record,
            with_back=frozenset(with_back),
            empty=frozenset(empty),
            icons=_looking("icon", shown),
            chips={
                # TypeScript refuses a comparison that cannot hold.
                chip if chip.group in states else replace(chip, value="false"): states
                for chip, states in _looking("chip", shown).items()
            },
            tabs=dict(tabs),
            sections=_sections(shown),
            sheets=sheets,
        )

    def _controls(self, node: Node, deeds: list[Control]) -> list[Control]:
        text = next((deed.value for deed in deeds if deed.look == "field" and not deed.each), None)
        controls = [
            Control("value", key, value=member("search", key))
            for key in node.query_params
            if not page_under(node, self._screens.of_route[node.route_path])
        ]
        moves = list(self._moves.controls(node, text))
        for control in deeds:
            # A step names a control by its id alone, so an action and a transition of one id are one.
            twins = [move for move in moves if control.deed and move.move and move.move.id == control.deed.id]
            if (
                control.deed
                and control.look != "field"
                and len(twins) == 1
                and twins[0].each in (None, control.each)
            ):
                moves.remove(twins[0])
                effects = tuple(effect for effect in control.deed.effects if not isinstance(effect, GoBack))
                control = replace(control, move=twins[0].move, deed=replace(control.deed, effects=effects))
            controls.append(control)
        return [*controls, *moves]

    def _with_bars(self, node: Node, controls: list[Control]) -> list[Control]:
        """The page's own tab joins the others. What the bars have no room for becomes a row."""
        tabs = [control for control in controls if control.look == "tab"]
        current = self._moves.current_tab(node)
        if tabs and current and not any(tab.value for tab in tabs):
            controls = [current, *controls]
        laid_out: list[Control] = []
        for control in controls:
            alike = [other for other in laid_out if other.look == control.look]
            is_full = control.look == "tab" and len(alike) >= MAX_TABS
            is_twin = control.look == "icon" and any(other.icon == control.icon for other in alike)
            laid_out.append(Control("row", control.label, control.move) if is_full or is_twin else control)
        return laid_out


def _looking(look: str, shown: dict[Control, States]) -> dict[Control, States]:
    return {control: states for control, states in shown.items() if control.look == look}


def _sections(shown: dict[Control, States]) -> list[Section]:
    sections: dict[tuple[object, ...], Section] = {}
    # A form's fields and button stay together, above the lists and the ways on.
    body = sorted(
        (control for control in shown if control.look in _ORDER),
        key=lambda control: (
            control.look == "row" and not control.each,
            bool(control.each),
            bool(control.each and control.deed),
            _ORDER.index(control.look),
        ),
    )
    for control in body:
        key = (control,) if control.each else (control.look, control.group, control.deed is None)
        section = sections.setdefault(key, Section(control.label if control.each else "", control.each))
        section.controls[control] = shown[control]
    return list(sections.values())
