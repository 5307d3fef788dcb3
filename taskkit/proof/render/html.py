"""A run as one HTML page that needs nothing else. Only its filters need JavaScript."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from taskkit.base.counting import counted
from taskkit.proof.render.findings import NOTED, findings_of
from taskkit.proof.render.html_task import MARKS, finding_card, link_to, task_row
from taskkit.proof.render.markup import Child, tag
from taskkit.proof.render.screenshots import Screenshots
from taskkit.proof.render.tally import (
    by_suite,
    outcome_of,
    outcomes_of,
    passes_by_probe,
    shared_causes,
    solutions_text,
    tasks_by_probe,
)
from taskkit.proof.report import PROBES, Group, TaskProof, Validation

_GRAVEST_FIRST = ("faulty", "error", "lacks data", "unproven", "proven")


def html_of(validation: Validation, root: Path) -> str:
    """`root` is the workspace, from which the paths of screenshots start."""
    style, script = (
        files("taskkit.proof.render").joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    title = f"Proof of {counted(len(validation.tasks), 'task')}"
    if validation.shard:
        title += ", shard {} of {}".format(*validation.shard)
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{title} · taskkit"),
        tag("link", rel="icon", href="data:,"),
        tag("style", style),
    )
    tasks, screenshots = validation.tasks, Screenshots(root)
    main = tag(
        "main",
        tag("header", tag("h1", title), tag("a", "Go to the tasks", href="#tasks")),
        _totals(tasks),
        _groups(tasks, screenshots),
        tag("div.tables", _suite_table(tasks), _probe_table(tasks)),
        _matrix(tasks, screenshots),
    )
    page = tag("html", head, tag("body", main, tag("script", script)), lang="en")
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _totals(tasks: Sequence[TaskProof]) -> Iterator[Element]:
    tiles = (
        tag("button.tile", tag("strong", str(count)), outcome, data_outcome=outcome, data_filter="")
        for outcome, count in outcomes_of(tasks).items()
    )
    yield tag("div.tiles", tiles)
    yield tag("p", solutions_text(tasks))


def _suite_table(tasks: Sequence[TaskProof]) -> Element:
    columns = outcomes_of(tasks)
    rows = (
        (suite, [_count(outcomes_of(own).get(name), data_suite=suite, data_outcome=name) for name in columns])
        for suite, own in by_suite(tasks).items()
    )
    return _table("Suite", columns, rows)


def _probe_table(tasks: Sequence[TaskProof]) -> Element:
    noted, passes = {kind: tasks_by_probe(tasks, kind) for kind in NOTED}, passes_by_probe(tasks)

    def cells(probe: str) -> list[Child]:
        counts = [_count(noted[kind].get(probe), data_probe=probe, data_kind=kind) for kind in NOTED]
        return [*counts, str(passes.get(probe, 0))]

    return _table("Probe", (*NOTED, "passed"), ((probe, cells(probe)) for probe in PROBES))


def _count(count: int | None, **filters: str) -> Child:
    """A number that, when pressed, filters the tasks down to those that it counts."""
    return tag("button.count", str(count), data_filter="", **filters) if count else tag("span.quiet", "·")


def _table(subject: str, columns: Iterable[str], rows: Iterable[tuple[str, list[Child]]]) -> Element:
    head = tag("tr", (tag("th", name, scope="col") for name in (subject, *columns)))
    body = (
        tag("tr", tag("th", name, scope="row"), (tag("td", cell) for cell in cells)) for name, cells in rows
    )
    return tag("table", tag("thead", head), tag("tbody", body))


def _groups(tasks: Sequence[TaskProof], screenshots: Screenshots) -> Iterator[Element]:
    if groups := shared_causes(tasks):
        proofs = {task.id: task for task in tasks}
        yield tag("h2", "Failures with a shared cause")
        yield from (_group(group, proofs, screenshots) for group in groups)


def _group(group: Group, proofs: Mapping[str, TaskProof], screenshots: Screenshots) -> Element:
    cause = group.cause
    failures = (
        (task, finding)
        for task in group.tasks
        for finding in findings_of(proofs[task], "failed", "flaky")
        if finding.probe == group.probe
    )
    # A probe may fail for another cause on another seed.
    example, finding = min(failures, key=lambda failure: failure[1].example.cause != cause)
    return tag(
        "details.group",
        tag(
            "summary",
            tag("strong", counted(len(group.tasks), "task")),
            f" fail {group.probe} through the {cause.kind} ",
            tag("code", cause.name),
            tag("span.quiet", f" {cause.file}:{cause.line}"),
        ),
        tag(
            "div.body",
            tag("p", "For example, ", link_to(example), ":"),
            finding_card(finding, screenshots),
            tag("ul.members", (tag("li", link_to(task)) for task in group.tasks)),
        ),
    )


def _matrix(tasks: Sequence[TaskProof], screenshots: Screenshots) -> Iterator[Element]:
    yield tag("h2", "Tasks", id="tasks")
    yield tag(
        "form",
        tag("label", "Search", tag("input", name="text", type="search", placeholder="Press / to search")),
        _choice("Verdict", "outcome", outcomes_of(tasks)),
        _choice("Suite", "suite", by_suite(tasks)),
        _choice("Noted by", "probe", PROBES),
        _choice("Noted as", "kind", NOTED),
        tag("button", "Clear", type="reset"),
        tag("output.quiet", name="shown"),
        id="filters",
        role="search",
        hidden="",
    )
    legend = (tag("span", tag("span.cell", mark, data_kind=kind), kind) for kind, mark in MARKS.items())
    columns = (tag("span.probe", tag("span", probe)) for probe in PROBES)
    ordered = sorted(tasks, key=lambda task: (_GRAVEST_FIRST.index(outcome_of(task)), task.id))
    yield tag(
        "div.matrix",
        tag("div.row.head", tag("span.legend", legend), columns),
        (task_row(task, screenshots) for task in ordered),
    )


def _choice(label: str, name: str, values: Iterable[str]) -> Element:
    options = (tag("option", value, value=value) for value in values)
    return tag("label", label, tag("select", tag("option", "any", value=""), options, name=name))
