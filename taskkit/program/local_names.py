"""Giving the parts of long expressions names of their own, as a person who wrote the class would."""

from __future__ import annotations

from dataclasses import replace

from taskkit.appmodel.crawl.explore.names import unused
from taskkit.base.names import singular, snake
from taskkit.program.expressions import RESERVED, code_of
from taskkit.program.schema import keys_on
from taskkit.program.tree import (
    Apply,
    Block,
    Call,
    Expr,
    For,
    If,
    Let,
    Mention,
    Name,
    Over,
    Program,
    Statement,
    expressions_of,
    free_names,
    is_late,
    nodes_in,
    statements_in,
    with_expressions,
    with_parts,
)  # fmt: skip

_LEADS = {
    "where": "matching", "sum": "total", "named": "named", "one": "only", "nth": "chosen",
    **{each: each for each in ("largest", "smallest", "top", "bottom", "first", "last")},
}  # fmt: skip
# Their later parts may have no value when the first one decides.
_LAZY = ("if", "and", "or")
_LONGEST_ARGUMENT = 40


def with_names(program: Program) -> Program:
    namer = _Namer(program)
    return replace(program, body=namer.block(program.body, [], set()), definitions=namer.definitions)


class _Namer:
    def __init__(self, program: Program) -> None:
        self.definitions = dict(program.definitions)
        statements = list(statements_in(program.body))
        nodes = (node for each in statements for value in expressions_of(each) for node in nodes_in(value))
        self._taken = {
            *RESERVED,
            *self.definitions,
            *(each.variable for each in nodes if isinstance(each, Over)),
        }
        self._taken |= {
            getattr(each, key, None) or "" for each in statements for key in ("variable", "result")
        }

    def block(self, block: Block, known: list[Let], scope: set[str]) -> Block:
        """`scope` has the names that are bound where it stands."""
        statements: list[Statement] = []
        for statement in block:
            lets = _Lets(self, statements, known, scope, statement.line)
            if isinstance(statement, Let):
                known.append(own := replace(statement, value=lets.within(statement.value)))
                self.definitions[own.name], scope = own.value, scope | {own.name}
                statements.append(own)
                continue
            named = with_expressions(statement, lets.named)
            if isinstance(named, Call) and named.role == "goal":
                arguments = {name: lets.argument(name, value) for name, value in named.arguments.items()}
                named = replace(named, arguments=arguments)
                scope = scope | {named.result or ""}
                known[:] = [each for each in known if not is_late(each.value)]
            elif isinstance(named, If):
                then, otherwise = (
                    self.block(each, [*known], {*scope}) for each in (named.then, named.otherwise)
                )
                named = replace(named, then=then, otherwise=otherwise)
            elif isinstance(named, For):
                named = replace(named, body=self.block(named.body, [*known], scope | {named.variable}))
            statements.append(named)
        return tuple(statements)

    def fresh(self, stem: str) -> str:
        name = unused(f"the_{stem}" if stem in RESERVED else stem, self._taken)
        self._taken.add(name)
        return name


class _Lets:
    """Those that go before one statement."""

    def __init__(
        self, namer: _Namer, block: list[Statement], known: list[Let], scope: set[str], line: int
    ) -> None:
        self._namer, self._block, self._known, self._scope, self._line = namer, block, known, scope, line

    def within(self, expr: Expr) -> Expr:
        function = getattr(expr, "function", "")
        if isinstance(expr, Apply) and function in _LAZY:
            return replace(expr, arguments=(self.named(expr.arguments[0]), *expr.arguments[1:]))
        return expr if function in ("picked_record", "given") else with_parts(expr, self.named)

    def named(self, expr: Expr) -> Expr:
        expr = self.within(expr)
        function = getattr(expr, "function", "")
        if function not in _LEADS or not free_names(expr) <= self._scope:
            return expr
        own = expr.body.type if isinstance(expr, Over) and function == "sum" else expr.type.item or expr.type
        noun = snake(keys_on(own.place)[-1], "values") if own.place else "values"
        return self._bound(
            f"{_LEADS[function]}_{singular(noun) if expr.type.kind == 'record' else noun}", expr
        )

    def argument(self, name: str, value: Expr) -> Expr:
        is_long = not isinstance(value, Mention) and len(code_of(value)) > _LONGEST_ARGUMENT
        return self._bound(name, value) if is_long else value

    def _bound(self, stem: str, value: Expr) -> Name:
        if (let := next((each for each in self._known if each.value == value), None)) is None:
            let = Let(self._namer.fresh(stem), value, self._line)
            self._namer.definitions[let.name] = value
            self._known.append(let)
            self._block.append(let)
            self._scope.add(let.name)
        return Name(let.name, value.type, is_late(value))
