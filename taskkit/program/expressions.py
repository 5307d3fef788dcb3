"""A program's expressions as Python over the runtime. Text only ever becomes a string literal."""

from __future__ import annotations

import ast
import builtins
import keyword
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from string import Formatter
from typing import Any

from taskkit import runtime
from taskkit.base.templates import constant, escape
from taskkit.program.tree import Apply, Constant, Expr, Field, Mention, Name, Over, Picked, Stored

RUNTIME = {
    "checks": ("Checks", "is_same"),
    "draws": ("one_of", "one_record", "some_digits", "some_number", "some_text"),
    "mentions": ("Copy", "Moment", "mentions", "rivals", "written"),
    "places": ("items_of", "members_of", "read"),
    "start": ("Start", "fair_start"),
    "steps": ("allow_list", "step"),
    "values": (
        "Clock", "distinct", "first", "highest", "largest", "later", "lowest", "named", "new_records", "nth",
        "number", "only", "quotient", "ranked", "records", "referred", "since_midnight", "smallest", "stored",
        "time_of", "total",
    ),
}  # fmt: skip
DATETIME = ("date", "time", "timedelta")

RESERVED = {
    *(name for names in RUNTIME.values() for name in names),
    *DATETIME,
    *dir(builtins),
    *keyword.kwlist,
    *("self", "state", "now", "input", "look", "phone", "start", "checks", "goals", "changes", "before"),
    *("each", "one", "another", "other"),
}

_SAME = "{0}"
_APPLIED = {
    **{
        sign: f"{{0}} {sign} {{1}}" for sign in ("+", "-", "*", "==", "!=", "<", "<=", ">", ">=", "and", "or")
    },
    **{f"{sign}_date": f"{{0}} {sign} {{1}}" for sign in ("<", "<=", ">", ">=")},
    **{unit: f"timedelta({unit}={{0}})" for unit in ("days", "hours", "minutes")},
    **{f"{unit}_of": f"quotient({{0}}, timedelta({unit}=1))" for unit in ("days", "hours", "minutes")},
    **{f"{part}_of": f"{{0}}.{part}" for part in ("year", "hour", "minute")},
    **dict.fromkeys(("same", "exactly"), _SAME),
    **dict.fromkeys(("named", "picked_record"), "named({0}, {1}, {2})"),
    **dict.fromkeys(("referred", "given"), "referred({0}, {1}, {2})"),
    "/": "quotient({0}, {1})",
    "minus": "-{0}",
    "not": "not {0}",
    "abs": "abs({0})",
    "round": "round({0}, {1})",
    "if": "{1} if {0} else {2}",
    "among": "{0} in {1}",
    "contains": "{1}.casefold() in {0}.casefold()",
    "today": "phone.today",
    "now": "phone.now",
    "later": "later({0}, {1})",
    "earlier": "later({0}, -{1})",
    "between_times": "since_midnight({0}) - since_midnight({1})",
    "day_of": "{0}.date()",
    "time_of": "{0}.time()",
    "month_of": "{0}.strftime('%Y-%m')",
    "spelt_month": "{1}.format(date.fromisoformat({0} + '-01'))",
    "weekday_of": "{0}.isoweekday()",
    "hour_and_minute": "time({0}, {1})",
    "as_day": "date.fromisoformat({0})",
    "as_time": "time_of({0})",
    "as_moment": "phone.moment({0})",
    "as_number": "number({0})",
    "or_else": "{0} or {1}",
    "items": "items_of({0})",
    "entry": "stored({0}, str({1}))",
    "table": "{1}[{0}]",
    "written": "written({0})",
    "count": "len({0})",
    "any": "bool({0})",
    "distinct": "distinct({0})",
    "one": "only({0})",
    "first": "nth({0}, 1)",
    "last": "nth({0}, -1)",
    "nth": "nth({0}, {1})",
    "first_few": "first({0}, {1})",
    "last_few": "first({0}[::-1], {1})[::-1]",
    "all_but_first": "{0}[1:]",
    "reversed": "{0}[::-1]",
}
_OVER = {
    "where": "[{each} for {each} in {of} if {body}]",
    "each": "[{body} for {each} in {of}]",
    "gather": "[other for {each} in {of} for other in {body}]",
    "sum": "total({of}, {by})",
    "sum_of_spans": "sum([{body} for {each} in {of}], timedelta())",
    "largest": "largest({of}, {by})",
    "smallest": "smallest({of}, {by})",
    "top": "ranked({of}, {by}, {0}, descending=True)",
    "bottom": "ranked({of}, {by}, {0}, descending=False)",
    "highest": "highest({of}, {by})",
    "lowest": "lowest({of}, {by})",
}
# A longer expression inside an f-string is hard to read.
_LONGEST_HOLE = 40


class Computed(Exception):
    """It takes code to say this: no class attribute can."""


@cache
def runtime_names() -> dict[str, Any]:
    """What the code of an expression may call, from taskkit's own runtime."""
    homes = {f"{runtime.__name__}.{home}": names for home, names in RUNTIME.items()} | {"datetime": DATETIME}
    return {name: getattr(import_module(home), name) for home, names in homes.items() for name in names}


def runtime_imports(code: str, shared: str) -> list[tuple[str, str]]:
    """What this code needs of the runtime in the package `shared`, as modules and names."""
    used = {each.id for each in ast.walk(ast.parse(code)) if isinstance(each, ast.Name)}
    homes = {f"{shared}.{home}": names for home, names in RUNTIME.items()} | {"datetime": DATETIME}
    return [(home, name) for home, names in homes.items() for name in names if name in used]


def code_of(expr: Expr) -> str:
    """It reads `state`, the start state; `now`, the state after the goals so far; and `phone`, the clock."""
    return ast.unparse(ast.parse(_code(expr), mode="eval"))


def _code(expr: Expr) -> str:
    match expr:
        case Constant(value=value):
            return repr(value)
        case Picked(name=name):
            return f"self.p.{name}"
        case Name(name=name):
            return name
        case Stored(path=path, type=own, is_late=is_late):
            function = "records" if own.item else "read" if own.kind == "switch" else "stored"
            return f"{function}({'now' if is_late else 'state'}, {path!r})"
        case Field(of=of, key=key, is_optional=True):
            return f"read({_code(of)}, {key!r})"
        case Field(of=of, key=key):
            return f"({_code(of)})" + "".join(f"[{part!r}]" for part in key.split("."))
        case Apply(function="list", arguments=arguments):
            return f"[{', '.join(map(_code, arguments))}]"
        case Apply(function="joined", arguments=arguments):
            return text_of(
                [each.value if isinstance(each, Constant) else [code_of(each)] for each in arguments]
            )
        case Apply(function=function, arguments=arguments):
            return _APPLIED[function].format(*_enclosed(arguments))
        case Over():
            items, body = _enclosed([expr.of, expr.body])
            parts = {"each": expr.variable, "of": items, "body": body, "by": _measure(expr)}
            return _OVER[expr.function].format(*_enclosed(expr.arguments), **parts)
        case Mention(arguments=values, rivals=rivals):
            others = [f"rivals={' + '.join(_rivals(rivals))}"] if rivals else []
            others += ["any_sign=True"] * expr.any_sign
            return f"mentions({', '.join([*map(_code, values), *others])})"


def _measure(expr: Over) -> str:
    """A plain field goes by its name."""
    match expr.body:
        case Field(of=Name(name=name), key=key) if name == expr.variable:
            return repr(key)
    return f"lambda {expr.variable}: {_code(expr.body)}"


def _rivals(rivals: Sequence[Expr]) -> Iterator[str]:
    """Those of one record stand in one call."""
    fields: dict[str, list[str]] = {}
    for each in rivals:
        if isinstance(each, Over):
            fields.setdefault(f"{_code(each.of)}, {_code(each.arguments[0])}", []).append(_measure(each))
        else:
            yield _code(each)
    yield from (f"rivals({records}, {', '.join(measures)})" for records, measures in fields.items())


def _enclosed(parts: Sequence[Expr]) -> list[str]:
    return [f"({_code(each)})" for each in parts]


Piece = str | list[str]
"""Plain text, or the code of a value with its format if it has one."""


def text_of(pieces: Sequence[Piece]) -> str:
    """An f-string, or a call of `format` where the values would not fit into one."""
    holes = [each for each in pieces if isinstance(each, list)]
    if not holes:
        return repr("".join(map(str, pieces)))
    is_short = all(len(code) <= _LONGEST_HOLE and not {*code} & {*'\\"{}:#!'} for code, *_ in holes)
    is_plain = not any(
        {*each} & {*"\\\"'"} or not each.isprintable() for each in pieces if isinstance(each, str)
    )
    inline = is_short and is_plain
    template = "".join(
        each.replace("{", "{{").replace("}", "}}")
        if isinstance(each, str)
        else "{" + ":".join([each[0] * inline, *filter(None, each[1:])]) + "}"
        for each in pieces
    )
    return f'f"{template}"' if inline else f"{template!r}.format({', '.join(each[0] for each in holes)})"


def template_code(template: Any, parts: Mapping[str, Expr]) -> str:
    """Of an operation's template, given what each `argument.part` is. A lone placeholder keeps its type."""
    if isinstance(template, dict):
        pairs = (f"{template_code(key, parts)}: {template_code(own, parts)}" for key, own in template.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(template, list):
        return f"[{', '.join(template_code(each, parts) for each in template)}]"
    if not isinstance(template, str):
        return repr(template)
    pieces: list[Piece] = []
    for text, name, spec, _ in Formatter().parse(template):
        pieces += [text] if text else []
        if name and isinstance(part := parts[name], Constant):
            if template == f"{{{name}}}":
                return repr(part.value)
            pieces.append(format(part.value, spec or ""))
        elif name:
            pieces.append([code_of(parts[name]), spec or ""])
    match pieces:
        case [[code, ""]]:
            return code
    return text_of(pieces)


def over_parameters(template: Any, parts: Mapping[str, Expr]) -> Any:
    """An operation's template as one of a task, which has only its parameters to fill it with."""
    if isinstance(template, dict):
        return {over_parameters(k, parts): over_parameters(v, parts) for k, v in template.items()}
    if isinstance(template, list):
        return [over_parameters(each, parts) for each in template]
    if not isinstance(template, str):
        return template
    pieces = []
    for text, name, spec, _ in Formatter().parse(template):
        pieces.append(escape(text))
        match parts[name] if name else None:
            case Constant(value=value) if template == f"{{{name}}}":
                return constant(value)
            case Constant(value=value):
                pieces.append(escape(format(value, spec or "")))
            case Picked(name=own):
                pieces.append(f"{{{own}:{spec}}}" if spec else f"{{{own}}}")
            case None:
                pass
            case _:
                raise Computed
    return "".join(pieces)
