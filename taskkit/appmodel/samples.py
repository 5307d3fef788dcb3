"""Values that an operation was not learnt on, to replay it with."""

from __future__ import annotations

import re
from datetime import timedelta
from typing import Any

from taskkit.appmodel.format import Argument, ArgumentType
from taskkit.phone.bridge import FROZEN_TIME

# After the phone's now, on a wheel of five-minute steps too, and each pair later than the one before:
# a form's second time is mostly an end.
_TIMES = (("13:15", "14:40"), ("16:50", "18:05"), ("20:35", "21:10"))
_DURATIONS = ("02:15", "01:30")
# The second lies in another month.
_DAYS_AHEAD = (8, 22)


def first_value(kind: ArgumentType, position: int = 0) -> Any:
    """`position` counts the arguments of this type before it."""
    firsts = {"text": f"Probe {position + 21}", "number": 23 + position, "switch": True}
    return firsts.get(kind) or _moment(kind, position, 0)


def other_value(argument: Argument, position: int, turn: int) -> Any:
    example = argument.example
    match argument.type:
        case "switch":
            return not example
        case "option":
            # The one that a form starts with would show nothing.
            telling = (
                each for each in argument.options if not argument.extra or each.stored != argument.initially
            )
            others = [each.label for each in telling if str(example) not in (each.label, str(each.key))]
            return others[-turn] if others else example
        case "number":
            return example + (1 if example < 2 or turn else -1)
        case "text" if re.fullmatch("[0-9]{3,}", example):  # a code or a phone number keeps its length
            return f"{example[:-2]}{(int(example[-2:]) + 17 + turn) % 100:02}"
        case "text":
            return f"check{turn}{example}" if re.search("[@.]", example) else f"Check {position}{turn}"
    return _moment(argument.type, position, 1)


def _moment(kind: ArgumentType, position: int, turn: int) -> str | None:
    if kind == "date":
        return f"{FROZEN_TIME + timedelta(days=_DAYS_AHEAD[turn] + position):%Y-%m-%d}"
    return {"time": _TIMES[position % len(_TIMES)][turn], "duration": _DURATIONS[turn]}.get(kind)
