"""Reading a program: a subset of Python, which is parsed and never run."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from taskkit.appmodel.calls import references
from taskkit.appmodel.crawl.explore.names import unused
from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.format import Argument, Operation
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.names import snake
from taskkit.program.calls import option_labels
from taskkit.program.schema import EACH, AppSchema, Schema, keys_on
from taskkit.program.soundness import check_goals, checked_template
from taskkit.program.start_statements import read_scatter, read_vary
from taskkit.program.tree import (
    DAY,
    LOOK,
    NUMBER,
    SPAN,
    SWITCH,
    TEXT,
    TIME,
    Apply,
    Ask,
    Block,
    Call,
    Constant,
    Expr,
    Field,
    For,
    If,
    Let,
    Mention,
    Name,
    Pick,
    Picked,
    Program,
    Scatter,
    Statement,
    Stored,
    Type,
    is_late,
    nodes_in,
    rewritten,
)  # fmt: skip
from taskkit.program.values import Values, arguments_of
from taskkit.program.ways import read_look, with_way
from taskkit.source.python import parse_source

MAX_CHARACTERS = 20_000
MAX_DEPTH = 40

_ARGUMENT_TYPES = {
    "text": TEXT,
    "number": NUMBER,
    "date": DAY,
    "time": TIME,
    "duration": SPAN,
    "switch": SWITCH,
}
# On a wheel of five-minute steps too, and unlike the round times that forms offer.
_SOME_TIMES = ("07:15", "06:40", "10:25", "13:50", "16:05", "19:35")


def parse_program(text: str, file: Path) -> ast.Module:
    if len(text) > MAX_CHARACTERS:
        message = f"the program has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
        raise TaskkitError(message, file=file, remedy="Make several tasks of it.")
    module = parse_source(text, file)
    level: list[ast.AST] = [module]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        line = min((node.lineno for node in level if hasattr(node, "lineno")), default=None)
        message = f"the program nests deeper than {MAX_DEPTH} levels"
        raise TaskkitError(message, file=file, line=line, remedy="Give its parts names.")
    return module


def name_of_app(app: str) -> str:
    return app if app.isidentifier() else snake(app)


def apps_named(module: ast.Module, known: Collection[str], file: Path) -> dict[str, str]:
    """Each app's id by its name in the program, in the order in which they come."""
    ids = {name_of_app(app): app for app in known}
    owners = [each.value for each in ast.walk(module) if isinstance(each, ast.Attribute)]
    names = sorted(
        (each for each in owners if isinstance(each, ast.Name)), key=lambda n: (n.lineno, n.col_offset)
    )
    stores = (each for each in ast.walk(module) if isinstance(getattr(each, "ctx", None), ast.Store))
    bound = {"today", "now", *(getattr(each, "id", "") for each in stores)}
    bound |= {each.arg for each in ast.walk(module) if isinstance(each, ast.arg)}
    if stray := next((each for each in names if each.id not in (*ids, *bound)), None):
        raise unknown_name("app or name", stray.id, [*ids, *bound], file=file, line=stray.lineno)
    found = {each.id: ids[each.id] for each in names if each.id in ids and each.id not in bound}
    if not found:
        remedy = f"Begin with one of: {', '.join(sorted(ids))}. `taskkit model APP` lists what it can do."
        raise TaskkitError("the program uses no app", file=file, remedy=remedy)
    return found


def read_program(text: str, file: Path, schema: Schema) -> Program:
    reader, nodes = _Reader(schema, file), parse_program(text, file).body
    sentences = [node for node in nodes if _sentence(node) is not None]
    body = reader.block([node for node in nodes if node not in sentences])
    program = Program(
        file=file,
        text=text,
        apps=tuple(app.id for app in schema.apps.values()),
        body=body,
        picks=tuple(reader.types.picks.values()),
        templates=tuple(" ".join(str(_sentence(node)).split()) for node in sentences),
        kept=tuple(reader.kept),
        drawn=reader.drawn,
        scattered=tuple(reader.scattered),
        definitions=reader.types.definitions,
    )
    check_goals(program)
    said = (
        checked_template(program, template, node.lineno, reader.values.scope)
        for template, node in zip(program.templates, sentences, strict=True)
    )
    return replace(program, templates=tuple(said))


class _Reader:
    def __init__(self, schema: Schema, file: Path) -> None:
        self.values = Values(schema, file)
        self.types = self.values.types
        self.kept: list[str] = []
        self.drawn: dict[str, str] = {}
        self.scattered: list[Scatter] = []
        self._sites = count()
        self._depth = self._loops = 0
        self._changed: set[str] = set()
        self._read_late: set[str] = set()

    def block(self, nodes: Sequence[ast.stmt]) -> Block:
        statements: list[Statement] = []
        for node in nodes:
            with self.values.at(node):
                statements += self._statement(node)
        return tuple(statements)

    def _inner(self, nodes: Sequence[ast.stmt], **variables: Expr) -> Block:
        self._depth += 1
        with self.values.inner_scope():
            self.values.scope |= variables
            block = self.block(nodes)
        self._depth -= 1
        return block

    def _statement(self, node: ast.stmt) -> Iterator[Statement]:
        match node:
            case ast.Expr(value=value):
                yield from self._line(None, value)
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                if name in self.values.scope:
                    raise TaskkitError(f"`{name}` has a value already", remedy="Give this one another name.")
                yield from self._line(name, value)
            case ast.If(test=test, body=then, orelse=otherwise):
                decider = self._early(self.values.test(test), "a condition")
                parameter = None
                if not self._loops:
                    parameter = unused("holds", self.types.picks)
                    self.types.picks[parameter] = Pick(
                        parameter, SWITCH, node.lineno, (True, False), is_said=False
                    )
                before, first = set(self._changed), self._inner(then)
                changed, self._changed = self._changed, before
                yield If(decider, first, self._inner(otherwise), node.lineno, parameter)
                self._changed |= changed
            case ast.For(target=ast.Name(id=name), iter=source, body=body, orelse=[]):
                of, item = self.values.items(source)
                of, each = self._early(of, "a loop"), Name(self.values.local(name), item)
                self._loops += 1
                yield For(each.name, of, self._inner(body, **{name: each}), node.lineno)
                self._loops -= 1
            case ast.Pass():
                return
            case _:
                remedy = "It holds assignments, operations, if, for and ask. See docs/programs.md."
                raise TaskkitError(
                    f"a program cannot hold `{ast.unparse(node).splitlines()[0]}`", remedy=remedy
                )

    def _line(self, name: str | None, node: ast.expr) -> Iterator[Statement]:
        match node:
            case ast.Call(func=ast.Name(id="ask" | "keep" | "given" | "vary" | "scatter" as word)) if (
                self._depth
            ):
                remedy = "Unindent it. For a question that depends on a case, write ask(a if test else b)."
                raise TaskkitError(f"{word} stands outside any if or for", remedy=remedy)
            case ast.Call(func=ast.Name(id="ask")) if not name:
                yield from self._questions(node)
            case ast.Call(func=ast.Name(id="keep")) if not name:
                values = map(self.values.read, arguments_of(node, "list", "..."))
                self.kept += [each.type.place or (each.type.item or TEXT).place for each in values]
            case ast.Call(func=ast.Name(id="vary")) if not name:
                self.drawn.update([read_vary(self.values, node)])
            case ast.Call(func=ast.Name(id="scatter")) if not name:
                self.scattered.append(read_scatter(self.values, node))
            case ast.Call(func=ast.Name(id="given")):
                match arguments_of(node, "operation"):
                    case [ast.Call(func=ast.Attribute(value=owner)) as call] if app := self.values.app(owner):
                        yield from self._call(name, app, call, is_given=True)
                    case _:
                        raise TaskkitError(
                            "given takes an operation", remedy="Write given(app.operation(...))."
                        )
            case ast.Call(func=ast.Attribute(value=owner, attr=called)) if app := self.values.app(owner):
                if called == LOOK:
                    yield read_look(self.values, app, node, next(self._sites))
                else:
                    yield from self._call(name, app, node)
            case _ if name:
                yield from self._let(name, self._settled(self.values.read(node, name)), node.lineno)
            case _:
                self.values.read(node)
                raise TaskkitError(
                    "this line has no effect", remedy="Give it a name, or put it into ask(...)."
                )

    def _let(self, name: str, value: Expr, line: int) -> Iterator[Let]:
        """What the program or a pick spells out needs no variable, and nor does a mention."""
        if value.type.is_plain and isinstance(value, Constant | Picked | Name | Mention):
            self.values.scope[name] = value
        else:
            self.values.scope[name], let = self._bound(name, value, line)
            yield let

    def _bound(self, name: str, value: Expr, line: int) -> tuple[Name, Let]:
        own = self.values.local(name)
        self.types.definitions[own] = value
        return Name(own, value.type, is_late(value)), Let(own, value, line)

    def _settled(self, value: Expr) -> Expr:
        """A value that earlier goals change is read after them."""
        parts = [*nodes_in(value)]
        is_named = any(
            isinstance(each, Apply) and each.function in ("picked_record", "named") for each in parts
        )
        places = {each.type.place for each in parts if isinstance(each, Field | Stored)} & self._changed
        if is_named or not places or is_late(value):
            return value
        if not any(isinstance(each, Stored) for each in parts):
            message = (
                f"an earlier goal changes {min(places).rpartition('.')[2]}, so its value is unclear here"
            )
            raise TaskkitError(message, remedy="Give the value a name above that goal.")
        self._read_late |= places
        return rewritten(
            value, lambda each: replace(each, is_late=True) if isinstance(each, Stored) else each
        )

    def _early(self, value: Expr, what: str) -> Expr:
        if is_late(self._settled(value)):
            remedy = "Work its value out above those goals, and give it a name."
            raise TaskkitError(f"{what} cannot depend on what earlier goals change", remedy=remedy)
        return value

    def _questions(self, call: ast.Call) -> Iterator[Ask]:
        asked = [("", each) for each in call.args] + [(each.arg or "", each.value) for each in call.keywords]
        match call.args:
            case [ast.Dict(keys=labels, values=nodes)] if all(isinstance(k, ast.Constant) for k in labels):
                asked = [(str(getattr(k, "value", "")), v) for k, v in zip(labels, nodes, strict=True)]
        if not asked:
            raise TaskkitError("ask has nothing to ask", remedy="Write ask(value), or ask(label=value).")
        for label, node in asked:
            value = self._settled(self.values.read(node))
            with self.values.at(node):
                yield Ask(label.replace("_", " "), value, self.types.mention([value]), call.lineno)

    def _call(
        self, name: str | None, app: AppSchema, call: ast.Call, *, is_given: bool = False
    ) -> Iterator[Statement]:
        assert isinstance(call.func, ast.Attribute)
        operation = app.model.operation(call.func.attr)
        if not (operation.effects and operation.tried) or operation.broken:
            cause = operation.problems[-1] if operation.problems else "it was never replayed"
            raise TaskkitError(
                f"{operation.name} does not work: {cause}", remedy="Mend it in the app's model."
            )
        arguments: dict[str, Expr] = {}
        if via := next((each for each in call.keywords if each.arg == "via"), None):
            operation = with_way(operation, via.value)
            others = [each for each in call.keywords if each is not via]
            call = ast.Call(call.func, call.args, others, lineno=call.lineno)
        for argument, node in _matched(operation, call):
            with self.values.at(node):
                value = self._settled(self._argument(app, operation, argument, node))
            if argument.type == "record" and not isinstance(value, Name):
                value, let = self._bound(argument.name, value, call.lineno)
                yield let
            arguments[argument.name] = value
        site, effect = next(self._sites), operation.effects[0]
        made = Type("record", shape_of(effect.path) + EACH)
        if name and effect.kind != "create":
            raise TaskkitError(f"{operation.name} makes no record", remedy=f"Leave out `{name} =`.")
        if is_given:
            if self._changed:
                raise TaskkitError("given comes after a goal", remedy="Move it above the goals.")
            yield Call(site, "given", app.id, operation, arguments, call.lineno)
            yield from (
                self._let(name, self._given(app, operation, arguments, site), call.lineno) if name else ()
            )
            return
        changed = _changed_by(operation)
        if changed & self._read_late:
            remedy = "Work that value out above the goals, and give it a name."
            raise TaskkitError(f"{operation.name} changes what is read between two goals", remedy=remedy)
        self._changed |= changed
        result = name and self.values.local(name)
        if name and result:
            self.values.scope[name] = Name(result, made, is_late=True)
        yield Call(site, "goal", app.id, operation, arguments, call.lineno, result, bool(via))

    def _given(self, app: AppSchema, operation: Operation, arguments: dict[str, Expr], site: int) -> Expr:
        place = shape_of(operation.effects[0].path) + EACH
        texts = [value for value in arguments.values() if value.type.kind == "text"]
        own = (Constant(app.key(place), TEXT), Constant(app.spare_id(place, site), TEXT))
        return Apply("given", (self.types.everyone(place), *own, *texts[:1]), Type("record", place))

    def _argument(self, app: AppSchema, operation: Operation, argument: Argument, node: ast.expr) -> Expr:
        wanted = _ARGUMENT_TYPES.get(argument.type) or Type("option", labels=option_labels(argument))
        if ast.unparse(node) == "pick()":
            value = self._anything(app, operation, argument, wanted, node.lineno)
        else:
            value = self.values.read(node, argument.name)
        if argument.type == "record":
            return self._record(app, operation, argument, value)
        is_dictated = value.type.kind == "text" and not self.types.is_looked_up(value)
        if argument.type == "text" and not is_dictated:
            return self.types.mention([value])
        return self.types.coerced(value, wanted)

    def _anything(
        self, app: AppSchema, operation: Operation, argument: Argument, wanted: Type, line: int
    ) -> Expr:
        """What a bare `pick()` draws for an argument."""
        name, values = argument.name, self.values
        match argument.type:
            case "record":
                source = self.types.everyone(app.place_of(argument))
                return values.one_from(name, source, Type("record", app.place_of(argument)), line)
            case "text":
                stores = app.stores_of(operation, argument)
                known = app.own.field(keys_on(stores[0]) if stores else [name], argument.label)
                return values.made_up(
                    name, known.kind if known and known.kind != "number" else "note", app, line
                )
            case "option":
                stored, labels = zip(*(pair for pair in wanted.labels if pair[0] is not None), strict=True)
                return values.one_of(name, stored, line, labels, wanted)
            case "date":
                ahead = Apply("days", (values.one_of("days", range(2, 10), line),), SPAN)
                return self.types.arithmetic("+", Apply("today", (), DAY), ahead)
            case "duration":
                return Apply("minutes", (values.one_of(name, (15, 45, 90), line),), SPAN)
        some = {"switch": (True, False), "time": _SOME_TIMES}.get(argument.type, range(12, 98))
        return values.one_of(name, some, line)

    def _record(self, app: AppSchema, operation: Operation, argument: Argument, value: Expr) -> Expr:
        """A record of another list will do if it has what the steps go by. A text is taken for a name."""
        place = app.place_of(argument)
        if value.type.kind == "text":
            if value.type.to:
                return self._record(app, operation, argument, self.types.follow(value))
            title = str(app.title(place))
            names = [str(each) for each in app.samples(f"{place}.{title}")]
            if (
                isinstance(value, Constant)
                and value.value not in names
                and not self._is_furnished(app, place)
            ):
                raise unknown_name(f"record in {argument.collection}", value.value, names)
            return Apply(
                "named", (self.types.everyone(place), Constant(title, TEXT), value), Type("record", place)
            )
        if value.type.kind == "record" and value.type.place == place:
            return value
        if value.type.kind == "record" and self.types.schema.at(value.type.place) is app:
            used = (
                each.partition(".") for each in references(operation.model_dump(include={"steps", "effects"}))
            )
            needed = {part.partition(".")[0] for own, _, part in used if own == argument.name and part}
            is_a_member = operation.effects[0].path.startswith(place.removesuffix(EACH) + "[")
            if self.types.share_ids(place, value.type.place) and is_a_member:
                return self.types.entry(self.types.everyone(place), value)
            if needed <= {*app.keys(value.type.place)} and not is_a_member:
                return value
        raise TaskkitError(
            f"`{argument.name}` of {operation.name} is {Type('record', place)}, not {value.type}",
            remedy=f"Give one, as in pick({app.id}.{argument.collection}), or its name.",
        )

    def _is_furnished(self, app: AppSchema, place: str) -> bool:
        return not app.pristine.read(place.removesuffix(EACH))


def _matched(operation: Operation, call: ast.Call) -> list[tuple[Argument, ast.expr]]:
    names, remedy = [each.name for each in operation.arguments], f"It is {operation.signature}."
    if len(call.args) > len(names):
        raise TaskkitError(f"{operation.name} has too many arguments", remedy=remedy)
    given = dict(zip(names, call.args, strict=False))
    for keyword in call.keywords:
        if keyword.arg not in names:
            raise unknown_name(f"argument of {operation.name}", keyword.arg or "**", names)
        if keyword.arg in given:
            raise TaskkitError(f"`{keyword.arg}` is given twice", remedy=remedy)
        given[keyword.arg] = keyword.value
    if lacking := [each.name for each in operation.arguments if not (each.optional or each.name in given)]:
        raise TaskkitError(f"{operation.name} needs `{lacking[0]}`", remedy=remedy)
    return [(each, given[each.name]) for each in operation.arguments if each.name in given]


def _changed_by(operation: Operation) -> set[str]:
    places = ((each.kind, shape_of(each.path)) for each in operation.effects)
    return {place.removesuffix(EACH) if kind == "delete" else place for kind, place in places}


def _sentence(node: ast.stmt) -> str | None:
    match node:
        case ast.Expr(value=ast.Constant(value=str(text))):
            return text
    return None
