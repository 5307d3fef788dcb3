"""Splitting a run among machines, and putting their reports together."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import Field, ValidationError

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import read_document
from taskkit.proof.batch.shard_screenshots import Packed, pack_screenshots, unpack_screenshots
from taskkit.proof.groups import groups_of
from taskkit.proof.report import TaskProof, Validation
from taskkit.workspace.fingerprint import digest_of
from taskkit.workspace.layout import Layout

MAX_REPORT_BYTES = 1 << 30

_HOW = "Make each report with `taskkit validate --shard I/N --format json`."


class ShardReport(Validation):
    """Part of a run, with what it takes to tell the other parts and to restore the order."""

    selection: list[str]
    """The ids of the whole run's tasks, in its order."""
    plan: str
    """A digest of its seeds, probes and other options."""
    screenshots: Packed = Field(default_factory=dict)


def shard_report(
    part: Validation, layout: Layout, *, selection: list[str], options: Sequence[str]
) -> ShardReport:
    """`options` are what all shards of a run must agree on. They may name no path of this machine."""
    screenshots = pack_screenshots(part.tasks, layout)
    return ShardReport(**dict(part), selection=selection, plan=digest_of(*options), screenshots=screenshots)


def parse_shard(shard: str | tuple[int, int]) -> tuple[int, int]:
    text = shard if isinstance(shard, str) else "/".join(map(str, shard))
    found = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise TaskkitError(f"{text!r} is no shard", remedy="Write I/N with I from 1 to N, such as 2/4.")
    return int(found[1]), int(found[2])


def places_in(shard: tuple[int, int], ids: Sequence[str]) -> list[int]:
    """The indexes of a shard's tasks. They are dealt in the order of their ids, which spreads each suite."""
    number, count = shard
    return sorted(sorted(range(len(ids)), key=ids.__getitem__)[number - 1 :: count])


def merge_reports(files: Sequence[Path], layout: Layout) -> Validation:
    if not files:
        raise TaskkitError("there is no report to merge", remedy=_HOW)
    reports = [_read(file) for file in files]
    (_, count), first = reports[0]
    by_number: dict[int, Path] = {}
    proofs: dict[int, TaskProof] = {}
    for file, (shard, report) in zip(files, reports, strict=True):
        for what, differs in (
            ("number of shards", shard[1] != count),
            ("selection of tasks", sorted(report.selection) != sorted(first.selection)),
            ("choice of seeds, probes or options", report.plan != first.plan),
        ):
            if differs:
                message = f"its {what} is not that of {files[0]}"
                raise TaskkitError(message, file=file, remedy="Give every shard the same command but for I.")
        if shard[0] in by_number:
            message = f"shard {shard[0]}/{count} is also in {by_number[shard[0]]}"
            raise TaskkitError(message, file=file, remedy="Give each shard once.")
        by_number[shard[0]] = file
        places = places_in(shard, first.selection)
        own = sorted(report.tasks, key=lambda proof: proof.id)
        places.sort(key=first.selection.__getitem__)
        if [proof.id for proof in own] != [first.selection[place] for place in places]:
            raise TaskkitError(
                "its tasks are not those of its shard", file=file, remedy="Run the shard again."
            )
        proofs.update(zip(places, own, strict=True))
    if missing := [f"{number}/{count}" for number in range(1, count + 1) if number not in by_number]:
        more = f" and {len(missing) - 10} more" * (len(missing) > 10)
        message = f"there is no report of shard {', '.join(missing[:10])}{more}"
        raise TaskkitError(message, remedy="Give the reports of all shards.")
    for _, report in reports:
        unpack_screenshots(report.tasks, report.screenshots, layout)
    tasks = [proofs[place] for place in sorted(proofs)]
    return Validation(tasks=tasks, groups=groups_of(tasks))


def _read(file: Path) -> tuple[tuple[int, int], ShardReport]:
    report = None
    with suppress(OSError, ValueError):  # as taskkit wrote it, a report may be larger than other files
        if file.stat().st_size > MAX_REPORT_BYTES:
            message = f"the file is larger than the limit of {MAX_REPORT_BYTES >> 20} MiB"
            raise TaskkitError(message, file=file, remedy="Cut the run into more shards.")
        report = ShardReport.model_validate_json(file.read_bytes())
    report = report or _read_as_saved(file)
    if report.shard is None or not 1 <= report.shard[0] <= report.shard[1] < 10**6:
        raise TaskkitError("this is not the report of a shard", file=file, remedy=_HOW)
    return report.shard, report


def _read_as_saved(file: Path) -> ShardReport:
    document = read_document(file)
    value = document.value if isinstance(document.value, dict) else {}
    if value.get("version", 1) != 1:
        message = f"this taskkit reads version 1, not {value['version']!r}"
        raise document.error(("version",), message, "Use the same taskkit for the shards and for merging.")
    if not value.get("shard"):
        raise TaskkitError("this is not the report of a shard", file=file, remedy=_HOW)
    try:
        return ShardReport.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        raise document.error(fault["loc"], fault["msg"], _HOW) from None
