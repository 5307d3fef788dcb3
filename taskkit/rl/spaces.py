"""The environment's spaces, and frames as observations."""

from __future__ import annotations

import io
from typing import Any, get_args

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from PIL import Image

from taskkit.episodes.actions import TYPES, Action, InvalidAction, read_action
from taskkit.episodes.messages import Frame, Wants
from taskkit.phone.agent import Element, ElementKind
from taskkit.phone.bridge import SCREEN_HEIGHT, SCREEN_WIDTH
from taskkit.rl.shared_memory import share_by_pickling

Observation = dict[str, Any]

_SAMPLED_CHARACTERS = "abcxyz 0123456789你好设置"
_SAMPLED_LENGTH = 8


class AnyText(spaces.Space[str]):
    """Text in any script. Gymnasium's own lists every character that it allows."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return _random_text(self.np_random)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Kinds(AnyText):
    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return str(self.np_random.choice(get_args(ElementKind)))

    def contains(self, x: Any) -> bool:
        return x in get_args(ElementKind)


class Elements(spaces.Sequence):
    """A class of its own, so that its place in shared memory changes no other library's sequences."""


share_by_pickling(AnyText)
share_by_pickling(Elements)


class Actions(spaces.Space[Action]):
    """MobileGym's actions. Whether an element's index exists depends on the screen, and is not checked."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> Action:
        random = self.np_random
        kind = str(random.choice(TYPES))
        points = {name: random.integers(0, 1001, 2) for name in ("point", "point1", "point2")}
        return read_action({"type": kind, "value": 1 if kind == "WAIT" else _random_text(random), **points})

    def contains(self, x: Any) -> bool:
        index = x.get("element") if isinstance(x, dict) else None
        is_index = isinstance(index, int | np.integer) and not isinstance(index, bool) and index >= 0
        try:
            read_action(
                {**x, "element": 0} if is_index else x, [Element("control", "", [0, 0, 0, 0], [0, 0])]
            )
        except InvalidAction:
            return False
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Actions)

    def __repr__(self) -> str:
        return "Actions()"


def _random_text(random: np.random.Generator) -> str:
    return "".join(random.choice(list(_SAMPLED_CHARACTERS), random.integers(1, _SAMPLED_LENGTH)))


def observation_space(wants: Wants, scale: int) -> spaces.Dict:
    parts: dict[str, spaces.Space[Any]] = {"instruction": AnyText()}
    if wants.screenshot:
        parts["screenshot"] = spaces.Box(0, 255, (SCREEN_HEIGHT * scale, SCREEN_WIDTH * scale, 3), np.uint8)
    if wants.elements:
        element: dict[str, spaces.Space[Any]] = {
            "kind": Kinds(),
            "id": AnyText(),
            "text": AnyText(),
            "value": AnyText(),
            "checked": spaces.Discrete(3, start=-1),
            "box": spaces.Box(0, 1000, (4,), np.int32),
        }
        parts["elements"] = Elements(spaces.Dict(element))
    return spaces.Dict(parts)


def observation_of(frame: Frame, instruction: str, wants: Wants) -> Observation:
    observation: Observation = {"instruction": instruction}
    if wants.screenshot:
        observation["screenshot"] = pixels_of(frame)
    if wants.elements:
        observation["elements"] = tuple(map(_observed, frame.elements or ()))
    return observation


def pixels_of(frame: Frame) -> NDArray[np.uint8]:
    assert frame.screenshot is not None
    return np.array(Image.open(io.BytesIO(frame.screenshot)).convert("RGB"))


def _observed(element: Element) -> dict[str, Any]:
    return {
        "kind": element.kind,
        "id": element.id,
        "text": element.text,
        "value": element.value,
        "checked": -1 if element.checked is None else int(element.checked),
        "box": np.array(element.box, dtype=np.int32),
    }
