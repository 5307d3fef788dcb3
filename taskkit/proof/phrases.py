"""Checks, changes and values in a finding's sentence."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

_SHOWN_CHARACTERS = 120
_SHOWN_ITEMS = 5


def shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"


def listed(items: Iterable[str]) -> str:
    texts = list(items)
    more = len(texts) - _SHOWN_ITEMS
    return "; ".join(texts[:_SHOWN_ITEMS]) + (f"; and {more} more" if more > 0 else "")


def checks_in_words(checks: Iterable[Mapping[str, Any]]) -> str:
    return listed(map(_check_in_words, checks))


def _check_in_words(check: Mapping[str, Any]) -> str:
    if "field" not in check:
        return str(check.get("reason", "a check without a field"))
    reason = f" ({check['reason']})" if check.get("reason") else ""
    return (
        f"{check['field']} is {shown(check.get('actual'))}, expected {shown(check.get('expected'))}{reason}"
    )


def warnings_in_words(warnings: Iterable[Mapping[str, Any]]) -> str:
    ordered = sorted(warnings, key=lambda change: str(change["field"]))
    return listed(f"{each['field']} ({shown(each['before'])} to {shown(each['after'])})" for each in ordered)
