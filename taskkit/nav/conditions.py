"""A declaration's conditions, in three-valued logic: True, False, or None where the data does not say."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

from taskkit.nav.data.refs import NO_MATCH, UNKNOWN, Gap, as_text, field_of, resolve
from taskkit.nav.data.sandbox import Sandbox
from taskkit.state.values import same

Truth = bool | None

# The key that holds what each comparison compares with.
_COMPARISONS = {"eq": "equals", "equals": "value", "notEquals": "value"}
_NEGATIONS = ("notEquals", "paramNeq", "empty")


def evaluate(
    condition: object, data: Any, bound: Mapping[str, str] | None = None, *, sandbox: Sandbox | None = None
) -> Truth:
    """Whether the condition holds for an app's data and the bound parameters. No condition always holds."""
    if condition is None:
        return True
    return _holds(condition, data, bound or {}, sandbox or Sandbox(data))


def all_of(truths: Iterable[Truth]) -> Truth:
    seen = set(truths)
    return False if False in seen else None if None in seen else True


def _any_of(truths: Iterable[Truth]) -> Truth:
    return _not(all_of(map(_not, truths)))


def _not(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _holds(condition: object, data: Any, bound: Mapping[str, str], sandbox: Sandbox) -> Truth:
    match condition:
        case {"op": "always"}:
            return True
        case {"op": "and" | "or" as op, "items": [_, *_] as items}:
            truths = [_holds(item, data, bound, sandbox) for item in items]
            return all_of(truths) if op == "and" else _any_of(truths)
        case {"op": "not", "item": item}:
            return _not(_holds(item, data, bound, sandbox))
        case {"op": "eq", "left": {"ref": "param", "key": str(key)}, "right": right}:
            return _same_text(right, bound.get(key))
        case {"op": str(op), "ref": ref, **rest}:
            truth = _test(op, resolve(ref, data, bound), rest, bound, sandbox)
            return _not(truth) if op in _NEGATIONS else truth
    return None


def _test(op: str, value: Any, rest: Mapping[Any, Any], bound: Mapping[str, str], sandbox: Sandbox) -> Truth:
    """An operator on the value of its ref, before any negation."""
    parameter = bound.get(str(rest.get("param")))
    if op in _COMPARISONS:
        wanted = rest.get(_COMPARISONS[op], UNKNOWN)
        return None if as_text(value) is None or as_text(wanted) is None else same(value, wanted)
    if op in ("paramEq", "paramNeq"):
        return _same_text(value, parameter)
    if not isinstance(value, list):
        return None
    if op in ("notEmpty", "empty"):
        return _any_of(sandbox.keeps(rest.get("filterFn"), value))
    if op != "memberOf" or parameter is None:
        return None
    name = str(rest.get("field") or "$value")
    members = [item if name == "$value" else field_of(item, name) for item in value]
    fits = [member is not NO_MATCH and _same_text(member, parameter) for member in members]
    candidates = [(item, fit) for item, fit in zip(value, fits, strict=True) if fit is not False]
    kept = sandbox.keeps(rest.get("filterFn"), [item for item, _ in candidates])
    return _any_of(all_of((fit, keep)) for (_, fit), keep in zip(candidates, kept, strict=True))


def _same_text(value: Any, parameter: str | None) -> Truth:
    text = None if isinstance(value, Gap) else as_text(value)
    return None if text is None or parameter is None else text == parameter


def describe(condition: object) -> str:
    """The condition in words, followed by its author's own `text` if it has one."""
    text = condition.get("text") if isinstance(condition, dict) else None
    words = "always" if condition is None else _words(condition)
    return f"{words} ({text})" if text else words


def _words(condition: object) -> str:
    match condition:
        case {"op": "always"}:
            return "always"
        case {"op": "and" | "or" as op, "items": [_, *_] as items}:
            return f" {op} ".join(f"({_words(item)})" if _joins(item) else _words(item) for item in items)
        case {"op": "not", "item": item}:
            return f"not ({_words(item)})"
        case {"op": "eq", "left": {"ref": kind, "key": key}, "right": right}:
            return f"the {kind} {key} is {_spelt(right)}"
        case {"op": "eq", "ref": ref, "equals": value} | {"op": "equals", "ref": ref, "value": value}:
            return f"{ref} is {_spelt(value)}"
        case {"op": "notEquals", "ref": ref, "value": value}:
            return f"{ref} is not {_spelt(value)}"
        case {"op": "paramEq" | "paramNeq" as op, "ref": ref, "param": parameter}:
            return f":{parameter} is {'' if op == 'paramEq' else 'not '}{ref}"
        case {"op": "notEmpty" | "empty" as op, "ref": ref, **rest}:
            return f"{ref} has {'an' if op == 'notEmpty' else 'no'} item{_filter_words(rest)}"
        case {"op": "memberOf", "ref": ref, "param": parameter, **rest}:
            part = "" if rest.get("field") in (None, "$value") else f"the {rest['field']} of "
            return f":{parameter} is {part}an item of {ref}{_filter_words(rest)}"
    return f"a condition that taskkit does not know: {_spelt(condition)}"


def _joins(condition: object) -> bool:
    return isinstance(condition, dict) and condition.get("op") in ("and", "or")


def _filter_words(condition: Mapping[Any, Any]) -> str:
    return f" that passes {condition['filterFn']}" if condition.get("filterFn") else ""


def _spelt(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
