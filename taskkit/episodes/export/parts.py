"""A worker's job: the rows of one task on one seed.

No column is ever null or of two types, so that Arrow, and with it `datasets`, infers one schema for a file.
"""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Iterator

from taskkit.episodes.export.demonstrations import Demonstration, demonstrate
from taskkit.episodes.export.order import VERSION, Order, Part, Row
from taskkit.episodes.export.rationales import declared_label
from taskkit.episodes.messages import Frame, Start
from taskkit.episodes.play import Handset, open_play
from taskkit.episodes.prompt import IMAGE, in_parts, messages_for, reply_for, screen_text
from taskkit.episodes.stage import stage_of
from taskkit.phone.agent import Element
from taskkit.phone.bridge import SCREEN_HEIGHT, SCREEN_WIDTH
from taskkit.phone.crashes import raising_on_second_crash
from taskkit.sdk.episode import instance_seed
from taskkit.workspace.session import Session

_SEAT = 0
_LONGEST_DESCRIPTION = 80


async def make_part(session: Session, start: Start, order: Order) -> Part:
    stage = stage_of(session, order.scale)

    async def attempt() -> Part:
        return await _part(session, (await stage.seat(_SEAT)).handset, start, order)

    return await raising_on_second_crash(attempt, lambda: stage.vacate(_SEAT, keep_phone=False))


async def _part(session: Session, handset: Handset, start: Start, order: Order) -> Part:
    if order.kind == "tasks":
        return Part([await _task_row(session, handset, start)])
    shown = await demonstrate(session, handset, start, order.wrong_turns)
    rows = (
        _demo_rows(shown, start, order)
        if order.kind == "demos"
        else _grounding_rows(session, shown, order.scale)
    )
    part = Part([{"version": VERSION, "task": start.task.id, "seed": start.seed, **row} for row in rows])
    used = {row["image"] for row in part.rows}
    pictures = {_image_name(step.frame): step.frame.screenshot or b"" for step in shown.steps}
    part.images = {name: image for name, image in pictures.items() if name in used}
    return part


def _image_name(frame: Frame) -> str:
    name = hashlib.sha256(frame.screenshot or b"").hexdigest()[:24]
    return f"images/{name[:2]}/{name}.png"


def _place(frame: Frame) -> Row:
    return {
        "image": _image_name(frame),
        "app": frame.route.get("app", ""),
        "route": frame.route.get("path", ""),
    }


def _demo_rows(shown: Demonstration, start: Start, order: Order) -> Iterator[Row]:
    replies = [reply_for(step.action, step.rationale) for step in shown.steps]
    actions = [json.dumps(step.action, ensure_ascii=False) for step in shown.steps]
    for position, step in enumerate(shown.steps):
        is_pictured, reply = (
            order.observation == "screenshot",
            {"role": "assistant", "content": replies[position]},
        )
        screen = IMAGE if is_pictured else screen_text(step.frame.elements or ())
        prompt = messages_for(shown.opening.instruction, replies[:position], screen)
        yield {
            "episode": f"{start.task.id}-s{start.seed}",
            "step": position + 1,
            "steps": len(actions),
            "instruction": shown.opening.instruction,
            **_place(step.frame),
            "history": actions[:position],
            "rationale": step.rationale,
            "action": actions[position],
            "action_type": step.action["type"],
            "wrong": step.is_wrong,
            "messages": [*prompt, in_parts(reply) if is_pictured else reply],
        }


def _grounding_rows(session: Session, shown: Demonstration, scale: int) -> Iterator[Row]:
    sides = (SCREEN_WIDTH * scale, SCREEN_HEIGHT * scale) * 2
    for frame in {_image_name(step.frame): step.frame for step in shown.steps}.values():
        elements = frame.elements or []
        described = [(_description(session, frame, each), each) for each in elements]
        uses = Counter(text for text, _ in described)
        for text, element in described:
            is_pressed = element.kind in ("control", "field")
            if is_pressed and uses[text] == 1 and 0 < len(text) <= _LONGEST_DESCRIPTION:
                yield {
                    **_place(frame),
                    "description": text,
                    "kind": element.kind,
                    "box": element.box,
                    "point": element.point,
                    "pixel_box": [
                        round(at * side / 1000) for at, side in zip(element.box, sides, strict=True)
                    ],
                }


def _description(session: Session, frame: Frame, element: Element) -> str:
    """Words that only stand beside a control describe something else."""
    if element.named_by == "words":
        return element.text
    label = declared_label(session, frame.route.get("app", ""), element.id)
    return label or (element.text if element.named_by == "icon" else "")


async def _task_row(session: Session, handset: Handset, start: Start) -> Row:
    async with open_play(session, handset, start) as play:
        opening = play.opening()
    task = start.task
    return {
        "task_id": task.id,
        "task_seed": instance_seed(task.id, start.seed),
        "suite": task.suite,
        "task_name": task.name,
        "data_source": task.suite,
        "difficulty": opening.difficulty,
        "apps": opening.apps,
        "seed": start.seed,
        "max_steps": opening.budget,
        "instruction": opening.instruction,
    }
