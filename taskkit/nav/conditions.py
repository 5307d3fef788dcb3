"""A declaration's conditions, in three-valued logic: True, False, or None where the data does not say."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

from taskkit.nav.data.refs import Refs, as_text
from taskkit.nav.data.sandbox import Sandbox
from taskkit.source.gaps import UNKNOWN
from taskkit.state.values import same

Truth = bool | None

# The key that holds what each comparison compares with.
_COMPARISONS = {"eq": "equals", "equals": "value", "notEquals": "value"}
_NEGATIONS = ("notEquals", "paramNeq", "empty")


def evaluate(condition: object, data: Any, bound: Mapping[str, str] | None = None) -> Truth:
    """Whether the condition holds for an app's data and the bound parameters. No condition always holds."""
    return Evaluator(data).holds(condition, bound or {})


class Evaluator:
    """Evaluates many conditions on the same data."""

    def __init__(self, data: Any) -> None:
        self.refs = Refs(data)
        self.sandbox = Sandbox(data)
        self._filled: dict[tuple[int, str], Truth] = {}

    def holds(self, condition: object, bound: Mapping[str, str]) -> Truth:
        return True if condition is None else self._holds(condition, bound)

    def _holds(self, condition: object, bound: Mapping[str, str]) -> Truth:
        match condition:
            case {"op": "always"}:
                return True
            case {"op": "and" | "or" as op, "items": [_, *_] as items}:
                truths = [self._holds(item, bound) for item in items]
                return _all_of(truths) if op == "and" else _any_of(truths)
            case {"op": "not", "item": item}:
                return _not(self._holds(item, bound))
            case {"op": "eq", "left": {"ref": "param", "key": str(key)}, "right": right}:
                return _same_text(right, bound.get(key))
            case {"op": str(op), "ref": ref, **rest}:
                truth = self._test(op, self.refs.resolve(ref, bound), rest, bound)
                return _not(truth) if op in _NEGATIONS else truth
        return None

    def _test(self, op: str, value: Any, rest: Mapping[Any, Any], bound: Mapping[str, str]) -> Truth:
        """An operator on the value of its ref, before any negation."""
        parameter, code = bound.get(str(rest.get("param"))), rest.get("filterFn")
        if op in _COMPARISONS:
            wanted = rest.get(_COMPARISONS[op], UNKNOWN)
            return None if as_text(value) is None or as_text(wanted) is None else same(value, wanted)
        if op in ("paramEq", "paramNeq"):
            return _same_text(value, parameter)
        if not isinstance(value, list):
            return None
        if op in ("notEmpty", "empty"):
            key = (id(value), str(code))
            if key not in self._filled:
                self._filled[key] = _any_of(self.sandbox.keeps(code, value))
            return self._filled[key]
        if op != "memberOf" or parameter is None:
            return None
        name = str(rest.get("field") or "$value")
        member = _any_of(self.sandbox.keeps(code, self.refs.having(value, name, parameter)))
        return None if not member and self.refs.having(value, name, UNKNOWN) else member


def _all_of(truths: Iterable[Truth]) -> Truth:
    seen = set(truths)
    return False if False in seen else None if None in seen else True


def _any_of(truths: Iterable[Truth]) -> Truth:
    return _not(_all_of(map(_not, truths)))


def _not(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _same_text(value: Any, parameter: object) -> Truth:
    text = as_text(value)
    return None if text is None or parameter is None else text == as_text(parameter)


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
