"""Ids that the source has and the declaration lacks."""

from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.apps.declared import suggestion
from taskkit.lint.apps.source import AppSource
from taskkit.lint.rule import Problem
from taskkit.nav.code.uses import GAP, Kind, matching


def undeclared(source: AppSource, kind: Kind, where: str) -> Iterator[Problem]:
    other: Kind = "action" if kind == "transition" else "transition"
    reported = set()
    for use in source.uses:
        if use.kind != kind or (use.id, use.literal) in reported or matching(use.id, source.ids[kind]):
            continue
        if use.id.startswith(GAP):
            continue  # too little of it is known
        reported.add((use.id, use.literal))
        if use.id in source.ids[other]:
            message = f"{use.id} is used as {_one(kind)}, but declared as {_one(other)}"
            remedy = f"Bind it as {_one(other)}, or move it to {where}."
        else:
            message = f"the {kind} {use.shown} is used, but not declared"
            remedy = (
                f"Add it to {where}, or correct it.{suggestion(use.id.replace(GAP, ''), source.ids[kind])}"
            )
        yield source.problem(use.literal, use.shown, message, remedy)


def _one(kind: Kind) -> str:
    return "an action" if kind == "action" else "a transition"
