"""Drawing a task's parameters from a seed and the phone's data."""

from __future__ import annotations

import random
import re
from collections.abc import Mapping
from typing import Any

from taskkit.sdk.errors import TaskDefinitionError
from taskkit.state.paths import Projection, lookup, parse

Spec = Mapping[str, Any]

TYPES = ("enum", "bool", "int", "float", "string")
_DIGITS = re.compile(r"\\{1,2}d\{([0-9]{1,4})\}")


def stored_values(spec: Spec) -> list[Any]:
    """What a parameter's `values` allows, whether it is a list or maps labels to values."""
    values = spec.get("values") or []
    return list(values.values() if isinstance(values, Mapping) else values)


def default_of(spec: Spec) -> Any:
    """The default, called if it is a function."""
    return spec["default"]() if callable(spec["default"]) else spec["default"]


def check_parameter(name: str, spec: Any, task: object) -> None:
    """Refuse a declaration that would silently never vary."""

    def refuse(problem: str, remedy: str) -> TaskDefinitionError:
        return TaskDefinitionError(f"the parameter {name!r} {problem}", remedy=remedy)

    if not isinstance(spec, Mapping):
        raise refuse("is not a dict", f'Write {{"type": "string", "default": {spec!r}}}.')
    if sampler := spec.get("sampler"):
        if not callable(getattr(task, sampler, None) if isinstance(sampler, str) else sampler):
            raise refuse(
                f"has the sampler {sampler!r}, which cannot be called",
                "Give a function of (state, rng), or the name of a method that takes (state).",
            )
        return
    kind = _type_of(spec)
    if kind and kind not in TYPES:
        raise refuse(f"has the unknown type {spec['type']!r}", f"Write one of: {', '.join(TYPES)}.")
    if not isinstance(spec.get("source", ""), str):
        raise refuse("has a source that is not a path", 'Write "source": "apps.<app id>.<list>[<field>]".')
    if isinstance(spec.get("values"), str | set | frozenset):
        raise refuse("has values that are not a list or a dict", 'Write "values": [first, second].')
    if kind in ("int", "float") and ("min" in spec or "max" in spec):
        low, high = spec.get("min"), spec.get("max")
        number = int if kind == "int" else int | float
        if not (isinstance(low, number) and isinstance(high, number) and low <= high):
            raise refuse(
                f"ranges from {low!r} to {high!r}", f'Give both "min" and "max" as {kind}s, in order.'
            )
    if kind == "string" and spec.get("pattern") and not _DIGITS.fullmatch(spec["pattern"]):
        raise refuse(
            f"has the pattern {spec['pattern']!r}, which cannot be drawn from",
            r'Write r"\d{N}" for N digits, or give a "sampler".',
        )


class Sampler:
    """Draws every parameter, in declaration order, from the one generator `rng`."""

    def __init__(self, parameters: Mapping[str, Spec], seed: int | None) -> None:
        self.parameters = parameters
        self.rng = random.Random(seed)

    def draw(self, state: dict[str, Any], task: object) -> dict[str, Any]:
        """A value for each parameter that can be drawn or has a default."""
        drawn: dict[str, Any] = {}
        for name, spec in self.parameters.items():
            value = self._draw_one(spec, state, task)
            if spec.get("fields") and isinstance(value, dict):
                drawn.update(value)
            elif value is not None:
                drawn[name] = value
            elif drawn.get(name) is None and "default" in spec:
                drawn[name] = default_of(spec)
        return drawn

    def _draw_one(self, spec: Spec, state: dict[str, Any], task: object) -> Any:
        if sampler := spec.get("sampler"):
            return getattr(task, sampler)(state) if isinstance(sampler, str) else sampler(state, self.rng)
        pool = _pool(state, spec["source"]) if spec.get("source") else []
        if spec.get("fields") and isinstance(spec["fields"], Mapping):
            records = [item for item in pool if isinstance(item, dict)]
            record = self.rng.choice(records) if records else None
            return (
                None
                if record is None
                else {name: lookup(record, key) for name, key in spec["fields"].items()}
            )
        return self.rng.choice(pool) if pool else self._draw_by_type(spec)

    def _draw_by_type(self, spec: Spec) -> Any:
        match _type_of(spec):
            case "enum" if spec.get("values"):
                return self.rng.choice(stored_values(spec))
            case "bool" if spec.get("values") and isinstance(spec["values"], Mapping):
                return self.rng.choice(stored_values(spec))
            case "bool":
                return bool(self.rng.getrandbits(1))
            case "int" if "min" in spec:
                return self.rng.randint(spec["min"], spec["max"])
            case "float" if "min" in spec:
                value = self.rng.uniform(spec["min"], spec["max"])
                return round(value, spec["round"]) if isinstance(spec.get("round"), int) else value
            case "string" if digits := _DIGITS.fullmatch(spec.get("pattern") or ""):
                return "".join(str(self.rng.randint(0, 9)) for _ in range(int(digits[1])))
        return None


def _type_of(spec: Spec) -> str:
    return str(spec.get("type") or "").strip().lower()


def _pool(state: dict[str, Any], source: str) -> list[Any]:
    segments = parse(source.strip())
    if segments and isinstance(segments[-1], Projection):
        items, field = lookup(state, segments[:-1]), segments[-1].field.strip()
        found = [lookup(item, field) for item in items] if isinstance(items, list) else []
    else:
        value = lookup(state, segments)
        found = value if isinstance(value, list) else [value]
    return [item for item in found if item is not None]
