"""The one prompt and the one form of reply that `run`, the exports and the trainers share."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from taskkit.episodes.actions import Action
from taskkit.episodes.replies import actions_in
from taskkit.phone.agent import Element

Message = dict[str, Any]

SYSTEM = """\
You operate a phone for its owner, one action at a time.
A point is [x, y], each from 0 to 1000, from the top left.

Reply with <THINK>what you see, and why you act</THINK><ANSWER>one action as JSON</ANSWER>. The actions are:
{"action": "CLICK", "point": [x, y]}, and likewise DOUBLE_TAP and LONG_PRESS
{"action": "TYPE", "value": "text"}, with "point" to choose a field and "clear": true to empty it first
{"action": "SWIPE", "point1": [x, y], "point2": [x, y]}, and likewise DRAG
{"action": "BACK"}, and likewise HOME, RECENT and ENTER
{"action": "AWAKE", "value": "the name of an app"}
{"action": "WAIT", "value": seconds}
{"action": "ANSWER", "value": "text"}, unless the task asks for the AnswerSheet
{"action": "COMPLETE"} when all is done, or {"action": "ABORT", "value": "why"} if it cannot be"""

IMAGE = {"type": "image"}
"""The place of the screenshot, as chat templates of Hugging Face have it."""


def messages_for(instruction: str, replies: Sequence[str], screen: dict[str, Any] | str) -> list[Message]:
    """Earlier turns keep their replies and lose their screens. `screen` is an image part, or a text."""
    messages: list[Message] = [{"role": "system", "content": SYSTEM}]
    for number, reply in enumerate(replies):
        messages += [
            {"role": "user", "content": _heading(instruction, number)},
            {"role": "assistant", "content": reply},
        ]
    messages.append(screen_message(instruction, len(replies), screen))
    return messages if isinstance(screen, str) else [*map(in_parts, messages)]


def screen_message(instruction: str, taken: int, screen: dict[str, Any] | str) -> Message:
    heading = _heading(instruction, taken)
    if isinstance(screen, str):
        return {"role": "user", "content": f"{heading}\n{screen}"}
    return {"role": "user", "content": [screen, {"type": "text", "text": heading}]}


def in_parts(message: Message) -> Message:
    content = message["content"]
    return message | {"content": [{"type": "text", "text": content}] if isinstance(content, str) else content}


def screen_text(elements: Sequence[Element]) -> str:
    """For a model that sees no images: a line for each element, with the point that reaches it."""

    def line(element: Element) -> str:
        state = {True: " (on)", False: " (off)", None: ""}[element.checked]
        held = f" = {element.value!r}" if element.value else ""
        return f"{element.point} {element.kind}: {' '.join(element.text.split())}{held}{state}"

    return "\n".join(map(line, elements))


def reply_for(action: Action, thought: str) -> str:
    """What an app says cannot end the thought or the answer, since no tag survives in either."""
    said = json.dumps(
        {"action": action["type"]} | {k: v for k, v in action.items() if k != "type"}, ensure_ascii=False
    )
    answer = said.replace("<", "\\u003c")
    return f"<THINK>{thought.replace('<', '‹')}</THINK><ANSWER>{answer}</ANSWER>"


def action_in(reply: str) -> Action:
    """A reply without one gives the episode up, as it does for MobileGym's default agent."""
    lacking = {"type": "ABORT", "value": "invalid_json" if reply.strip() else "empty_response"}
    return next(iter(actions_in(reply)), lacking)


def _heading(instruction: str, taken: int) -> str:
    return f"Step {taken + 1}" if taken else f"Task: {instruction}"
