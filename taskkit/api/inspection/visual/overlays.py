"""Marks to lay over a graph: what its crawl saw, what lint found, and what its tasks cover."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from taskkit.api.inspection.uses import TaskUse
from taskkit.api.inspection.visual.graph_view import edge_key, key_of
from taskkit.appmodel.crawl.record import Crawl
from taskkit.base.plurals import counted
from taskkit.lint.report import Finding
from taskkit.nav.model import NavGraph, Node

Tone = Literal["good", "warning", "bad"]

_WORST_LAST: tuple[Tone, ...] = ("good", "warning", "bad")


class Remark(BaseModel):
    tone: Tone
    text: str
    screen: str | None = None
    detail: str | None = Field(default=None, description="Ids, or a file and line.")


class Overlay(BaseModel):
    summary: str
    legend: dict[Tone, str]
    screens: dict[str, Tone] = {}
    edges: dict[str, Tone] = {}
    remarks: list[Remark] = []

    def mark(self, tone: Tone, screens: Iterable[str] = (), edges: Iterable[str] = ()) -> None:
        for marks, keys in ((self.screens, screens), (self.edges, edges)):
            for key in keys:
                marks[key] = max(marks.get(key, tone), tone, key=_WORST_LAST.index)


def crawl_overlay(crawl: Crawl) -> Overlay:
    reached = [screen.id for screen in crawl.screens if screen.status == "reached"]
    worked = [sum(each.status == "worked" for each in tried) for tried in (crawl.edges, crawl.actions)]
    overlay = Overlay(
        summary=f"Reached {len(reached)} of {counted(len(crawl.screens), 'screen')}. "
        f"{worked[0]} of {counted(len(crawl.edges), 'edge')} and "
        f"{worked[1]} of {counted(len(crawl.actions), 'action')} work.",
        legend={"good": "works", "warning": "an edge or action fails here", "bad": "not reached, or fails"},
    )
    overlay.mark("good", reached)
    for screen in (screen for screen in crawl.screens if screen.status != "reached"):
        overlay.mark("bad", [screen.id])
        overlay.remarks.append(
            Remark(tone="bad", text=screen.cause or screen.status, screen=screen.id, detail=screen.id)
        )
    for edge in (*crawl.edges, *crawl.undeclared):
        if edge.status != "source-not-reached":
            key = edge_key(edge.source, edge.id, edge.target)
            overlay.mark("good" if edge.status == "worked" else "bad", edges=[key])
    failures = [(edge.source, edge) for edge in crawl.edges] + [(deed.node, deed) for deed in crawl.actions]
    for screen_id, tried in failures:
        if tried.status not in ("worked", "source-not-reached"):
            overlay.mark("warning", [screen_id])
            overlay.remarks.append(
                Remark(tone="warning", text=tried.cause or tried.status, screen=screen_id, detail=tried.id)
            )
    return overlay


def lint_overlay(graph: NavGraph, findings: Sequence[Finding]) -> Overlay:
    """A finding goes to whatever its key names."""
    overlay = Overlay(
        summary=f"Lint has {counted(len(findings), 'finding')}." if findings else "Lint finds nothing.",
        legend={"warning": "warning", "bad": "error"},
    )
    for finding in sorted(findings, key=lambda finding: finding.severity != "error"):
        tone: Tone = "bad" if finding.severity == "error" else "warning"
        names = {finding.key, *finding.key.split()}
        edges = [edge for edge in graph.edges if edge.id in names]
        screens = [node.id for node in graph.nodes if node.id in names]
        screens = screens or [node.id for node in graph.nodes if not names.isdisjoint(_names_of(node))]
        # A transition may leave dozens of screens, and has few targets.
        screens = screens or [edge.target if edge.target in graph else edge.source for edge in edges]
        overlay.mark(tone, screens, map(key_of, edges))
        overlay.remarks.append(
            Remark(
                tone=tone,
                text=f"{finding.rule} {finding.message}",
                screen=next((screen for screen in screens if screen in graph), None),
                detail=f"{finding.file}:{finding.line}",
            )
        )
    return overlay


def _names_of(node: Node) -> set[str]:
    return {node.route_path, node.state_id, node.component, *(action.id for action in node.actions)} - {""}


def coverage_overlay(graph: NavGraph, uses: Sequence[TaskUse]) -> Overlay:
    passed = {screen for use in uses for screen in use.screens}
    taken = {action for use in uses for action in use.actions}
    offered = {action.id for _, action in graph.actions()}
    overlay = Overlay(
        summary="",
        legend={"good": "covered", "warning": "some actions have no task", "bad": "no task comes here"},
    )
    for node in graph.nodes:
        left = [action.id for action in node.actions if action.id not in taken]
        is_used = node.id in passed or len(left) < len(node.actions)
        tone: Tone = "bad" if not is_used else "warning" if left else "good"
        overlay.mark(tone, [node.id])
        if left:
            text = f"{node.description or node.id}: no task takes"
            overlay.remarks.append(Remark(tone=tone, text=text, screen=node.id, detail=", ".join(left)))
    used = sum(tone != "bad" for tone in overlay.screens.values())
    overlay.summary = (
        f"Tasks come to {used} of {counted(len(graph.nodes), 'screen')}, "
        f"and take {len(taken & offered)} of {counted(len(offered), 'action')}."
    )
    if unplaced := sum(not (use.screens or use.actions) for use in uses):
        overlay.summary += (
            f" Not counted, for want of steps to follow: {unplaced} of {counted(len(uses), 'task')}."
        )
    return overlay
