"""Reading a program's expressions."""

from __future__ import annotations

import ast
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from taskkit.appmodel.crawl.explore.names import unused
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.names import singular
from taskkit.program.expressions import RESERVED, runtime_names
from taskkit.program.schema import EACH, AppSchema, Schema, keys_on
from taskkit.program.tree import (
    DAY,
    MOMENT,
    NUMBER,
    SPAN,
    SWITCH,
    TEXT,
    Apply,
    Constant,
    Expr,
    Name,
    Over,
    Pick,
    Picked,
    Type,
    all_of,
    free_names,
    is_late,
    list_of,
    resolved,
)  # fmt: skip
from taskkit.program.types import Types, literal_type, typed

MAX_VALUES = 1000

_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_BOUNDS = {"before": "<", "below": "<", "after": ">", "above": ">", "at_least": ">=", "at_most": "<="}
_TESTS = (*_BOUNDS, "between", "containing", "other_than")
_FUNCTIONS = ("pick", "mentions", "exactly", "abs", "round", "days", "hours", "minutes")
_METHODS = (
    "where", "each", "largest", "smallest", "top", "bottom", "sum", "count", "any", "first", "last", "nth",
    "one", "distinct",
)  # fmt: skip
_EXAMPLE_TEXTS = 3
# A parameter of one of these names would be taken for something else by a task's constructor.
_NO_PARAMETERS = ("task_name", "self")


class Values:
    def __init__(self, schema: Schema, file: Path) -> None:
        self.types = Types(schema)
        self.scope: dict[str, Expr] = {}
        self._schema = schema
        self._file = file
        self._locals: set[str] = set()
        self._among: Sequence[Any] = ()
        """Of the pick whose list is being read."""

    @contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        """A mistake gets the line of the innermost node that it is about."""
        try:
            yield
        except TaskkitError as error:
            if error.file is None:
                error.file, error.line = self._file, node.lineno
            raise

    @contextmanager
    def inner_scope(self) -> Iterator[None]:
        outer, self.scope = self.scope, dict(self.scope)
        yield
        self.scope = outer

    def local(self, name: str) -> str:
        """A name for the class's code, which has no other use there."""
        own = unused("item" if name == "each" else f"the_{name}" if name in RESERVED else name, self._locals)
        self._locals.add(own)
        return own

    def app(self, node: ast.expr) -> AppSchema | None:
        is_free = isinstance(node, ast.Name) and node.id not in self.scope
        return self._schema.apps.get(getattr(node, "id", "")) if is_free else None

    def read(self, node: ast.expr, hint: str = "") -> Expr:
        """`hint` names the parameter, should the node be a pick."""
        with self.at(node):
            return self._read(node, hint)

    def read_as(self, node: ast.expr, wanted: Type, hint: str = "") -> Expr:
        with self.at(node):
            return self.types.coerced(self._read(node, hint), wanted)

    def test(self, node: ast.expr) -> Expr:
        value = self.read(node)
        with self.at(node):
            return Apply("any", (value,), SWITCH) if value.type.item else self.types.coerced(value, SWITCH)

    def items(self, node: ast.expr) -> tuple[Expr, Type]:
        if (value := self.read(node)).type.item is None:
            with self.at(node):
                raise TaskkitError(f"{value.type} stands where a list belongs", remedy="Give a list.")
        assert value.type.item is not None
        return value, value.type.item

    def _read(self, node: ast.expr, hint: str) -> Expr:
        types = self.types
        match node:
            case ast.Constant(value=str() | int() | float() as value):
                return typed(Constant(value, literal_type(value)))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                own = self.read_as(operand, NUMBER)
                return (
                    Constant(-own.value, NUMBER)
                    if isinstance(own, Constant)
                    else Apply("minus", (own,), NUMBER)
                )
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return Apply("not", (self.test(operand),), SWITCH)
            case ast.Name(id=name):
                return self._named(name)
            case ast.Attribute(value=of, attr=name):
                if (app := self.app(of)) is None:
                    return types.attribute(self.read(of), name)
                if name not in app.roots:
                    raise unknown_name(f"list or value of {app.id}", name, app.roots)
                return types.at(app.roots[name], self._among)
            case ast.Subscript(value=of, slice=own) if not isinstance(own, ast.Slice):
                return types.entry(self.read(of), self.read(own))
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _SIGNS:
                return types.arithmetic(_SIGNS[type(sign)], self.read(left), self.read(right))
            case ast.BoolOp(op=joint, values=[first, *others]):
                joined = self.test(first)
                for other in others:
                    joined = Apply(
                        "and" if isinstance(joint, ast.And) else "or", (joined, self.test(other)), SWITCH
                    )
                return joined
            case ast.Compare(left=left, ops=signs, comparators=rights):
                sides = [self.read(each) for each in (left, *rights)]
                return all_of(tuple(map(self._compared, signs, sides, sides[1:])))
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                decider, cases = self.test(test), self._of_one_type([body, otherwise])
                return Apply("if", (decider, *cases), cases[0].type)
            case ast.List(elts=[_, *_] as items) | ast.Tuple(elts=[_, *_] as items):
                members = self._of_one_type(items)
                return Apply("list", members, list_of(members[0].type))
            case ast.JoinedStr(values=parts):
                return Apply("joined", tuple(map(self._part_of_text, parts)), TEXT)
            case ast.Call(func=ast.Name(id=name)):
                return self._function(name, node, hint)
            case ast.Call(func=ast.Attribute(value=of, attr=name)):
                if self.app(of):
                    raise TaskkitError("an operation is no value", remedy="Put it on a line of its own.")
                return self._method(name, of, node)
        raise TaskkitError(
            f"a program cannot hold `{ast.unparse(node)[:60]}`", remedy="docs/programs.md lists what it can."
        )

    def _named(self, name: str) -> Expr:
        known = {"today": Apply("today", (), DAY), "now": Apply("now", (), MOMENT), **self.scope}
        if name in self._schema.apps and name not in known:
            raise TaskkitError(
                f"{name} is an app", remedy=f"Write {name}.<list>, or {name}.<operation>(...)."
            )
        if name not in known:
            raise unknown_name("name", name, [*known, *self._schema.apps])
        return known[name]

    def _of_one_type(self, nodes: Sequence[ast.expr]) -> tuple[Expr, ...]:
        first = self.read(nodes[0])
        others = [self.read_as(each, replace(first.type, place="")) for each in nodes[1:]]
        if strays := [each for each in others if not each.type.is_plain and each.type != first.type]:
            raise TaskkitError(
                f"{strays[0].type} stands beside {first.type}", remedy="Give values of one type."
            )
        return (first, *others)

    def _compared(self, sign: ast.cmpop, left: Expr, right: Expr) -> Expr:
        if isinstance(sign, ast.In | ast.NotIn):
            holds = self.types.contains(right, left)
            return holds if isinstance(sign, ast.In) else Apply("not", (holds,), SWITCH)
        if type(sign) not in _SIGNS:
            raise TaskkitError("a program has no `is`", remedy="Write == or !=.")
        return self.types.compared(_SIGNS[type(sign)], left, right)

    def _part_of_text(self, node: ast.expr) -> Expr:
        if isinstance(node, ast.Constant):
            return Constant(node.value, TEXT)
        assert isinstance(node, ast.FormattedValue)
        value = self.types.mention([self.read(node.value)]).arguments[0]
        if node.format_spec or value.type.item:
            raise TaskkitError("an f-string takes single values, with no format", remedy="Use mentions(...).")
        return value if value.type.kind == "text" else Apply("written", (value,), TEXT)

    def _function(self, name: str, call: ast.Call, hint: str) -> Expr:
        if name in _TESTS:
            raise TaskkitError(f"{name}(...) belongs in a filter", remedy=f"Write .where(field={name}(...)).")
        if name not in _FUNCTIONS:
            raise unknown_name("function", name, _FUNCTIONS)
        if name == "pick":
            return self._pick(call, hint)
        if name == "mentions":
            return self.types.mention([self.read(each) for each in arguments_of(call, "value", "...")])
        if name == "round":
            number, *digits = (self.read_as(each, NUMBER) for each in arguments_of(call, "number", "digits?"))
            return Apply("round", (number, *(digits or [Constant(0, NUMBER)])), NUMBER)
        (argument,) = arguments_of(call, "text" if name == "exactly" else "number")
        if name == "exactly":
            value = self.read(argument)
            # A number stays one, so that 5 may be spelt 5.00.
            return Apply(
                name, (value if value.type.kind == "number" else self.types.coerced(value, TEXT),), TEXT
            )
        return Apply(name, (self.read_as(argument, NUMBER, name),), NUMBER if name == "abs" else SPAN)

    def _method(self, name: str, owner: ast.expr, call: ast.Call) -> Expr:
        if name not in _METHODS:
            raise unknown_name("method", name, _METHODS)
        of, item = self.items(owner)
        match name:
            case "where":
                return self._where(of, item, call)
            case "each":
                variable, body = self._measure(of, item, *arguments_of(call, "field"))
                if body.type.item or body.type.kind == "mention":
                    raise TaskkitError(f"each gives {body.type}", remedy="Give one value for each item.")
                return Over(name, of, variable, body, list_of(body.type))
            case "largest" | "smallest":
                variable, body = self._measure(of, item, *arguments_of(call, "by?"))
                return Over(name, of, variable, self.types.ordered(body), item)
            case "top" | "bottom":
                count, *by = arguments_of(call, "count", "by?")
                variable, body = self._measure(of, item, *by)
                return Over(name, of, variable, self.types.ordered(body), of.type, (self._count(count),))
            case "sum":
                variable, body = self._measure(of, item, *arguments_of(call, "of?"))
                if body.type.kind == "span":
                    return Over("sum_of_spans", of, variable, body, SPAN)
                return Over(name, of, variable, self.types.coerced(body, NUMBER), NUMBER)
            case "nth":
                return Apply(name, (of, self._count(*arguments_of(call, "position"))), item)
            case "first" | "last" if call.args:
                return Apply(f"{name}_few", (of, self._count(*arguments_of(call, "count"))), of.type)
        arguments_of(call)
        return Apply(name, (of,), {"count": NUMBER, "any": SWITCH, "distinct": of.type}.get(name, item))

    def _count(self, node: ast.expr) -> Expr:
        count = self.read_as(node, NUMBER, "count")
        if any(type(each) is not int or each == 0 for each in self.types.values_of(count)):
            raise TaskkitError(
                "counting takes a whole number, and begins at 1", remedy="Write 1 for the first."
            )
        return count

    def _measure(self, of: Expr, item: Type, node: ast.expr | None = None) -> tuple[str, Expr]:
        """A field by its name, a lambda, or the item itself."""
        if isinstance(node, ast.Lambda):
            return self._lambda(node, item, self.read)
        each: Expr = Name(self.types.variable_for(of), item)
        assert isinstance(each, Name)
        variable = each.name
        if node and not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            raise TaskkitError(
                "this takes a field", remedy='Write its name in quotes, as in "price", or a lambda.'
            )
        for name in str(node.value).split(".") if isinstance(node, ast.Constant) else ():
            each = self.types.attribute(each, name)
        return variable, each

    def _lambda(self, node: ast.Lambda, item: Type, read: Callable[[ast.expr], Expr]) -> tuple[str, Expr]:
        if len(node.args.args) != 1 or ast.unparse(node.args) != node.args.args[0].arg:
            raise TaskkitError("a lambda takes one item", remedy="Write lambda item: ...")
        with self.inner_scope():
            each = self.scope[node.args.args[0].arg] = Name(self.local(node.args.args[0].arg), item)
            body = read(node.body)
        self._locals.discard(each.name)
        return each.name, body

    def _where(self, of: Expr, item: Type, call: ast.Call) -> Expr:
        match call.args, call.keywords:
            case [ast.Lambda() as test], []:
                return Over("where", of, *self._lambda(test, item, self.test), of.type)
            case [], [_, *_] if all(each.arg for each in call.keywords):
                each = Name(self.types.variable_for(of), item)
                fields = ((self.types.attribute(each, str(own.arg)), own) for own in call.keywords)
                clauses = tuple(self._clause(field, own.value, str(own.arg)) for field, own in fields)
                return Over("where", of, each.name, all_of(clauses), of.type)
        raise TaskkitError("where takes fields, or one lambda", remedy='Write .where(status="paid").')

    def _clause(self, field: Expr, node: ast.expr, hint: str) -> Expr:
        name = getattr(getattr(node, "func", None), "id", None)
        with self.at(node):
            if not (isinstance(node, ast.Call) and name in _TESTS):
                return self.types.compared("==", field, self.read(node, hint))
            if name == "between":
                low, high = (self.read(each, hint) for each in arguments_of(node, "first", "last"))
                return all_of((self.types.compared(">=", field, low), self.types.compared("<=", field, high)))
            value = self.read(arguments_of(node, "value")[0], hint)
            if name == "containing":
                return self.types.contains(field, value)
            return self.types.compared(_BOUNDS.get(str(name), "!="), field, value)

    def _pick(self, call: ast.Call, hint: str) -> Expr:
        match call.args, call.keywords:
            case [], [ast.keyword(arg="text", value=ast.Constant(value=str(kind)))]:
                return self.made_up(hint or kind, kind, next(iter(self._schema.apps.values())), call.lineno)
            case [ast.Call(func=ast.Name(id="range")) as limits], []:
                return self.one_of(hint, range_of(limits)[: MAX_VALUES + 1], call.lineno)
            case [ast.Dict(keys=labels, values=nodes)], []:
                said = [str(_literal(each)) for each in labels]
                return self.one_of(hint, [*map(_literal, nodes)], call.lineno, said)
            case [ast.Attribute() | ast.Name() | ast.Call() as source], _:
                given = literals_of(call, among=list, by=str)
                self._among = among = given.get("among", ())
                records, item = self.items(source)
                self._among = ()
                return self.one_from(hint, records, item, call.lineno, among, given.get("by"))
            case [ast.List(elts=nodes)] | ([_, _, *_] as nodes), []:
                return self.one_of(hint, [*map(_literal, nodes)], call.lineno)
        raise TaskkitError(
            "pick has nothing to choose from",
            remedy='Give a list, some values, a range(...), or text="title".',
        )

    def one_of(
        self, hint: str, values: Sequence[Any], line: int, labels: Sequence[str] = (), own: Type | None = None
    ) -> Expr:
        kinds = {*map(literal_type, values)}
        if not 0 < len(values) <= MAX_VALUES:
            raise TaskkitError(f"a pick takes 1 to {MAX_VALUES} values", remedy="Give it other limits.")
        if not (own or labels) and len(kinds) > 1 and not all(isinstance(each, str) for each in values):
            raise TaskkitError("the values of a pick differ in type", remedy="Give values of one type.")
        own = own or (kinds.pop() if len(kinds) == 1 else TEXT)
        return typed(self._parameter(Pick(hint, own, line, tuple(values), tuple(labels))))

    def one_from(
        self, hint: str, source: Expr, item: Type, line: int, among: Sequence[Any] = (), by: str | None = None
    ) -> Expr:
        """A record goes by the field `by`, or else by its title."""
        if is_late(source) or not free_names(source) <= self.types.definitions.keys():
            raise TaskkitError("a pick is drawn before the task begins", remedy="Move it to the top.")
        if item.kind != "record":
            if item.kind in ("moment", "span", "list"):
                raise TaskkitError(f"an instruction cannot name {item}", remedy="Pick one of its parts.")
            name = hint or (keys_on(item.place)[-1] if item.place else "")
            return typed(self._parameter(Pick(name, replace(item, place=""), line, (*among,), source=source)))
        app, whole = self._schema.at(item.place), resolved(source, self.types.definitions)
        while isinstance(whole, Over) and whole.type == source.type:
            whole = resolved(whole.of, self.types.definitions)
        if by and not app.samples(f"{item.place}.{by}"):
            raise unknown_name(f"field of {keys_on(item.place)[-1]}", by, app.keys(item.place))
        if (title := by or app.title(item.place)) is None:
            raise TaskkitError(f"{item} has no name for an instruction", remedy="Choose it by a field.")
        name = hint or singular(item.place.removesuffix(EACH).rpartition(".")[2])
        picked = self._parameter(Pick(name, TEXT, line, (*among,), source=source, title=title))
        return Apply("picked_record", (whole, Constant(title, TEXT), picked), item)

    def made_up(self, hint: str, kind: str, app: AppSchema, line: int) -> Expr:
        code = sampler_of(kind, app)
        sample = eval(code, dict(runtime_names()))
        examples = dict.fromkeys(sample(None, Random(f"{hint}{seed}")) for seed in range(_EXAMPLE_TEXTS))
        return self._parameter(Pick(hint, TEXT, line, tuple(examples), sampler=code))

    def _parameter(self, pick: Pick) -> Picked:
        name = pick.name if pick.name.isidentifier() and not pick.name.startswith("_") else "value"
        name = unused(name, [*self.types.picks, *_NO_PARAMETERS])
        self.types.picks[name] = replace(pick, name=name)
        return Picked(name, pick.type)


def arguments_of(call: ast.Call, *names: str) -> list[ast.expr]:
    """A name that ends in ? is optional, and ... stands for any more."""
    fewest = sum(not name.endswith(("?", "...")) for name in names)
    if call.keywords or len(call.args) < fewest or (len(call.args) > len(names) and "..." not in names):
        function = ast.unparse(call.func).rpartition(".")[2]
        raise TaskkitError(
            f"{function} has the wrong arguments", remedy=f"Write {function}({', '.join(names)})."
        )
    return call.args


def literals_of(call: ast.Call, **kinds: type) -> dict[str, Any]:
    """Its arguments by name, each written out as a value of its kind."""
    given = {}
    for keyword in call.keywords:
        if keyword.arg not in kinds:
            raise unknown_name(f"argument of {ast.unparse(call.func)}", keyword.arg or "**", kinds)
        given[keyword.arg] = written_out(keyword.value, kinds[keyword.arg], f"`{keyword.arg}`")
    return given


def written_out(node: ast.expr, kind: type, what: str) -> Any:
    with suppress(ValueError, TypeError):
        if isinstance(value := ast.literal_eval(node), kind):
            json.dumps(value, allow_nan=False)
            return value
    raise TaskkitError(f"{what} takes a {kind.__name__} that is written out", remedy="See docs/programs.md.")


def range_of(limits: ast.Call) -> range:
    start, stop, *step = map(_whole_number, arguments_of(limits, "start", "stop", "step?"))
    return range(start, stop, *filter(None, step))


def sampler_of(kind: str, app: AppSchema) -> str:
    """The Python that draws a made-up text."""
    if kind not in app.own.words.texts:
        raise unknown_name("kind of text", kind, app.own.words.texts)
    texts = app.own.words.texts[kind]
    return f"some_digits({texts.digits!r})" if texts.digits else f"some_text({repr(texts.parts)[1:-1]})"


def _literal(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return -number
    raise TaskkitError(
        "a pick among values takes them written out", remedy="Give texts, numbers, True or False."
    )


def _whole_number(node: ast.expr) -> int:
    if type(value := _literal(node)) is not int:
        raise TaskkitError(f"{value!r} is no whole number", remedy="Write range(2, 10).")
    return value
