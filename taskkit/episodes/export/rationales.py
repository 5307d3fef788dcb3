"""A sentence on why each action of a demonstration is taken."""

from __future__ import annotations

import tomllib
from functools import cache

from taskkit.base.resources import bundled
from taskkit.episodes.actions import Action
from taskkit.episodes.messages import Frame
from taskkit.episodes.solution_actions import Move
from taskkit.sdk import sheet
from taskkit.workspace.session import Session


@cache
def phrases(language: str) -> dict[str, str]:
    return tomllib.loads((bundled("generators") / f"rationales.{language}.toml").read_text(encoding="utf-8"))


def declared_label(session: Session, app: str, step_id: str) -> str:
    graph = session.graph(app) if app and step_id else None
    if graph is None:
        return ""
    edges = (edge.label.partition(" → ")[0] for edge in graph.edges if edge.id == step_id)
    actions = (action.label for _, action in graph.actions() if action.id == step_id)
    return next(filter(None, [*actions, *edges]), "")


def rationale(session: Session, language: str, frame: Frame, move: Move) -> str:
    """`frame` is the phone before the move."""
    action, record = move.action, move.record
    shown = record.text.partition("\n")[0] if record else ""
    purpose = declared_label(session, frame.route.get("app", ""), record.step.id) if record else ""
    if purpose and not _bears_words(frame, move):
        shown = ""
    value = action.get("value", "")
    if action["type"] == "AWAKE" and value in session.apps:
        value = session.apps[value].name
    if record and record.step.id == "system.pick":
        value = record.step.params["value"]
    name = _situation(move)
    words = phrases(language)
    target = shown or purpose
    sentence = words.get(f"{name}_unnamed", words[name]) if not target else words[name]
    if name == "click" and purpose and shown and purpose.casefold() != shown.casefold():
        sentence = words["click_for"]
    return sentence.format(target=target, purpose=purpose, value=value)


def _bears_words(frame: Frame, move: Move) -> bool:
    """If not, as with an icon, the words in its step's record only stand beside the control."""
    tapped = (each for each in frame.elements or () if move.record and each.id == move.record.step.id)
    return move.action["type"] != "CLICK" or any(each.named_by == "words" for each in tapped)


def _situation(move: Move) -> str:
    kind, step = str(move.action["type"]).lower(), move.record.step.id if move.record else ""
    if step == "system.pick" and kind in ("swipe", "click"):
        return "pick"
    if not move.ends_step and kind in ("swipe", "back"):
        return f"scroll_{_scrolled(move.action)}" if kind == "swipe" else "close_keyboard"
    if kind == "awake" and move.action["value"] == sheet.APP:
        return "open_sheet"
    if step == f"{sheet.APP}.submit":
        return "submit_sheet"
    return kind


def _scrolled(swipe: Action) -> str:
    across, down = (end - start for start, end in zip(swipe["point1"], swipe["point2"], strict=True))
    return "across" if abs(across) > abs(down) else "down" if down < 0 else "up"
