"""The id in a step, looked up by the parameter that names its record, so that the step serves every value."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from taskkit.appmodel.world import fields_of
from taskkit.base.templates import placeholder
from taskkit.proof.effects import names_an_id
from taskkit.proof.instance import Instance
from taskkit.proof.solution import Unsolved
from taskkit.proof.solver.parameters import Path
from taskkit.runtime.places import key_of
from taskkit.source.python_literals import written_out
from taskkit.state.edits import Address, locate, path_of, value_at
from taskkit.state.paths import parse

_DEEPEST_LIST = 2


@dataclass(frozen=True)
class IdOf:
    records: str
    """The path of their list."""
    field: str
    value: str
    """A template."""

    def __repr__(self) -> str:
        """As code, in a kept solution."""
        return f"look.id_of({', '.join(map(written_out, (self.records, self.field, self.value)))})"


def id_of(state: Any, records: str, field: str, value: object) -> Any:
    """Of the first record that has the value in that field. Raises `Unsolved` if there is none."""
    address = locate(state, parse(records))
    for record in value_at(state, address) if address else ():
        if (key := key_of(record)) and (field, value) in fields_of(record, depth=2):
            return record[key]
    raise Unsolved(f"no record of {records} has the {field} {value!r}")


def by_names(path: Path, instance: Instance) -> Path:
    state = instance.baseline.state
    names = {value: name for name, value in instance.params.items() if isinstance(value, str) and value}
    roots: list[Address] = [*(("apps", app) for app in instance.task.apps), ("os", "providers")]
    ids = defaultdict[IdOf, list[str]](list)
    for address, record in (each for root in roots for each in _records(value_at(state, root), root)):
        for field, value in fields_of(record, depth=2) if (key := key_of(record)) else ():
            if isinstance(value, str) and value in names and field != key:
                ids[IdOf(path_of(state, address), field, placeholder(names[value]))].append(str(record[key]))
    # A value that several records share, as they do a category, names none.
    lookups = {own[0]: lookup for lookup, own in reversed(ids.items()) if len(own) == 1}
    return _with_params(path, lambda key, own: lookups.get(str(own), own) if names_an_id((key,)) else own)


def looked_up(path: Path, look: Any) -> Iterator[object]:
    """Step by step, since an earlier step may make the record."""

    def value_of(_: str, own: Any) -> Any:
        return look.id_of(own.records, own.field, own.value) if isinstance(own, IdOf) else own

    return (own for step in path for own in _with_params([step], value_of))


def has_lookups(path: Path) -> bool:
    params = (step.get("params", {}) for step in path if isinstance(step, dict))
    return any(isinstance(value, IdOf) for own in params for value in own.values())


def _with_params(path: Path, change: Callable[[str, Any], Any]) -> Path:
    return [
        {**step, "params": {key: change(key, value) for key, value in step["params"].items()}}
        if isinstance(step, dict) and "params" in step
        else step
        for step in path
    ]


def _records(node: Any, address: Address, depth: int = _DEEPEST_LIST) -> Iterator[tuple[Address, Any]]:
    """Each with the address of its list."""
    for key, own in node.items() if depth and isinstance(node, Mapping) else ():
        if isinstance(own, list):
            yield from (((*address, key), each) for each in own)
        else:
            yield from _records(own, (*address, key), depth - 1)
