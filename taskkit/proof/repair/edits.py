"""Small edits of a task's source. Comments and layout stay."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any, ClassVar

import libcst as cst
from libcst import matchers

from taskkit.base.errors import TaskkitError
from taskkit.proof.solver.path_edits import with_attribute, with_paths
from taskkit.sdk import extras, guesses, starts
from taskkit.source.python_literals import written_out

_ALLOW_LIST = "expected_changes"
_ITS_METHOD = "get_expected_changes"
_LONGEST_LINE = 100
_HALF_A_UNIT = 0.5


@dataclass(frozen=True)
class Edit:
    file: str
    """From the root of the workspace."""
    owner: str
    """The class, the function or the constant."""

    is_shared: ClassVar[bool] = False
    narrows_for_all: ClassVar[bool] = False
    """It may refuse right runs of every task that uses its owner, so each needs a solution to try."""
    renames_steps: ClassVar[bool] = False
    """It leaves the judge alone."""
    helpers: ClassVar[ModuleType | None] = None
    """Of the SDK, the module that the edited code imports."""

    def applied(self, source: bytes) -> bytes:
        try:
            module = cst.parse_module(source)
            if module.bytes != source:
                raise TaskkitError("its layout would not be kept")
            return self._edited(module).bytes
        except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError) as error:
            raise TaskkitError(f"it cannot be edited safely ({type(error).__name__})") from error

    def _edited(self, module: cst.Module) -> cst.Module:
        raise NotImplementedError

    def _within(self, module: cst.Module, change: Callable[[Any], Any]) -> cst.Module:
        """`owner` may be `Class.method`."""
        node: Any = module
        for name in self.owner.split("."):
            body = node.body if node is module else node.body.body
            if (node := next((each for each in reversed(body) if _name_of(each) == name), None)) is None:
                raise TaskkitError(f"{self.owner} is not written out in it")
        return cst.ensure_type(module.deep_replace(node, change(node)), cst.Module)


@dataclass(frozen=True)
class SetSolution(Edit):
    path: Sequence[Any]

    def __str__(self) -> str:
        return "give it the solution that was derived"

    def applied(self, source: bytes) -> bytes:
        return with_paths(source, {self.owner: self.path})


@dataclass(frozen=True)
class SetAttributes(Edit):
    """Each value is code."""

    values: Mapping[str, str]
    defaults: Mapping[str, str]
    """Set only if the class has none."""

    def _edited(self, module: cst.Module) -> cst.Module:
        def edited(own: cst.ClassDef) -> cst.ClassDef:
            lacking = {k: v for k, v in self.defaults.items() if k not in map(_name_of, own.body.body)}
            for name, code in {**self.values, **lacking}.items():
                own = with_attribute(own, name, cst.parse_expression(code))
            return own

        return self._within(module, edited)


@dataclass(frozen=True)
class Retag(Edit):
    steps: Sequence[tuple[Any, Any]]
    """Each as it was, and as it is to be."""

    renames_steps = True

    def __str__(self) -> str:
        return "carry its solution over to the app's new tags"

    def _edited(self, module: cst.Module) -> cst.Module:
        def carried(element: Any, _: object) -> Any:
            with suppress(ValueError, SyntaxError, StopIteration):
                written = ast.literal_eval(module.code_for_node(element.value))
                new = next(new for old, new in self.steps if old == written)
                return element.with_changes(value=cst.parse_expression(written_out(new)))
            return element

        def in_paths(assignment: Any, _: object) -> Any:
            return matchers.replace(assignment, matchers.Element(), carried)

        paths = matchers.Assign([matchers.AssignTarget(matchers.Name("optimal_paths"))])
        edited = self._within(module, lambda own: matchers.replace(own, paths, in_paths))
        if edited.deep_equals(module):
            raise TaskkitError("its steps are not written out in the class")
        return edited


@dataclass(frozen=True)
class StartUnmet(Edit):
    def __str__(self) -> str:
        return "start it with its criteria unmet"

    def _edited(self, module: cst.Module) -> cst.Module:
        return self._after_sampling(module, "self._invert_criteria(env)")

    def _after_sampling(self, module: cst.Module, call: str) -> cst.Module:
        code = f"async def _post_sample(self, env):\n{module.default_indent}await {call}\n"
        method = cst.parse_statement(code).with_changes(leading_lines=[cst.EmptyLine(indent=False)])
        return self._within(
            module, lambda own: own.with_deep_changes(own.body, body=[*own.body.body, method])
        )


@dataclass(frozen=True)
class FlipIfMet(StartUnmet):
    package: str
    """That has the helpers."""
    switches: Sequence[str]

    helpers: ClassVar[ModuleType] = starts

    def __str__(self) -> str:
        return f"start {', '.join(self.switches)} the other way where its goal is met already"

    def _edited(self, module: cst.Module) -> cst.Module:
        call = f"flip_if_met(self, env, {', '.join(map(written_out, self.switches))})"
        return _importing(self._after_sampling(module, call), f"{self.package}.starts", "flip_if_met")


@dataclass(frozen=True)
class ReplaceHint(Edit):
    old: str
    new: str

    def __str__(self) -> str:
        return f"let the hint read {self.new!r}"

    def _edited(self, module: cst.Module) -> cst.Module:
        return self._within(module, lambda own: matchers.replace(own, _text(self.old), _string(self.new)))


@dataclass(frozen=True)
class NarrowTolerance(Edit):
    """Half a unit still takes a value that the page rounds."""

    def __str__(self) -> str:
        return f"let {self.owner} tolerate no more than {_HALF_A_UNIT}"

    def _edited(self, module: cst.Module) -> cst.Module:
        is_wide: Any = matchers.MatchIfTrue(lambda code: ast.literal_eval(code) > _HALF_A_UNIT)
        wide = matchers.Arg(
            keyword=matchers.Name("tolerance"), value=matchers.Float(is_wide) | matchers.Integer(is_wide)
        )

        def narrowed(argument: Any, _: object) -> Any:
            return argument.with_changes(value=cst.Float(str(_HALF_A_UNIT)))

        edited = self._within(module, lambda own: matchers.replace(own, wide, narrowed))
        if edited.deep_equals(module):
            raise TaskkitError("it states no wider tolerance")
        return edited


@dataclass(frozen=True)
class Allow(Edit):
    """`new` takes the place of the entry `old`, or is added if there is none."""

    old: str | None
    new: Sequence[str]
    whole: Sequence[str]
    """The list as it was."""
    constant: tuple[str, Sequence[str]] | None = None
    """The name and the entries of a constant that has `old`."""

    def __str__(self) -> str:
        return f"allow {', '.join(self.new) or 'nothing'}" + (
            f" in place of {self.old}" if self.old else " too"
        )

    def methods(self, own: Any) -> dict[str, Any]:
        """Those that the task class would have after the edit."""

        def get_expected_changes(task: Any, input: Any) -> list[str]:
            old, *new = (str(each).format(**task.params) for each in (self.old, *self.new))
            entries = own.get_expected_changes(task, input)
            return [each for entry in entries for each in (new if entry == old else [entry])]

        return {_ITS_METHOD: get_expected_changes}

    def _edited(self, module: cst.Module) -> cst.Module:
        def edited(own: cst.ClassDef) -> Any:
            own = self._in_class(own)
            for line in _allow_lists_of(own):
                own = cst.ensure_type(own.deep_replace(line, self._tidy(line, module)), cst.ClassDef)
            return own

        return self._within(module, edited)

    def _tidy(self, line: cst.CSTNode, module: cst.Module) -> Any:
        """In a line that has grown too long, each entry of an edited list gets a line of its own."""
        edited = matchers.List([matchers.ZeroOrMore(), *map(_element, self.new[:1]), matchers.ZeroOrMore()])

        def wrapped(statement: Any, _: object) -> Any:
            code = module.code_for_node(statement.with_changes(leading_lines=[])).rstrip()
            if "\n" in code or len(module.default_indent + code) <= _LONGEST_LINE:
                return statement
            return matchers.replace(statement, edited, lambda own, _: _one_a_line(own, module.default_indent))

        shorter = _with_fewer_terms(line)
        return matchers.replace(shorter, matchers.SimpleStatementLine(), wrapped) if self.new else shorter

    def _in_class(self, own: cst.ClassDef) -> Any:
        for each in _allow_lists_of(own):
            if self.old and matchers.findall(each, _element(self.old)):
                return own.deep_replace(each, self._in_list(each))
            if self.constant and matchers.findall(each, name := matchers.Name(self.constant[0])):
                written = matchers.replace(each, name, self._list(self.constant[1]))
                return own.deep_replace(each, cst.ensure_type(written, type(each)))
        line = next((each for each in own.body.body if _name_of(each) == _ALLOW_LIST), None)
        value = getattr(line.body[0], "value", None) if isinstance(line, cst.SimpleStatementLine) else None
        if value and not self.old:
            return own.deep_replace(value, cst.BinaryOperation(value, cst.Add(), self._list([])))
        return with_attribute(own, _ALLOW_LIST, self._list(self.whole))

    def _list(self, entries: Sequence[str]) -> cst.List:
        own = [each for entry in entries for each in (self.new if entry == self.old else [entry])]
        return cst.List([cst.Element(_string(each)) for each in dict.fromkeys([*own, *self.new])])

    def _in_list(self, line: cst.CSTNode) -> Any:
        def spliced(node: Any, _: object) -> Any:
            elements, usual = (
                [],
                node.elements[0].comma if len(node.elements) > 1 else cst.MaybeSentinel.DEFAULT,
            )
            has_comments = bool(matchers.findall(node, matchers.Comment()))
            for element in node.elements:
                if not matchers.matches(element.value, _text(str(self.old))):
                    elements.append(element)
                elif self.new:
                    # A comma may hold a comment, which stays with the last.
                    comma = cst.MaybeSentinel.DEFAULT if has_comments else usual
                    elements += [cst.Element(_string(each), comma) for each in self.new[:-1]]
                    elements.append(element.with_changes(value=_string(self.new[-1])))
                elif elements and element is node.elements[-1] and not has_comments:
                    elements[-1] = elements[-1].with_changes(comma=element.comma)
            return cst.ensure_type(node.with_changes(elements=elements), type(node))

        return matchers.replace(line, matchers.List() | matchers.Tuple(), spliced)


@dataclass(frozen=True)
class AllowInConstant(Allow):
    is_shared = narrows_for_all = True

    def __str__(self) -> str:
        return f"let {self.owner} {super().__str__()}"

    def _edited(self, module: cst.Module) -> cst.Module:
        return self._within(module, self._in_list)


@dataclass(frozen=True)
class Decorate(Edit):
    package: str
    """That has the helpers."""
    arguments: Sequence[str] = ()

    helpers: ClassVar[ModuleType] = guesses
    decorator: ClassVar[str]
    refuses: ClassVar[str]

    def __str__(self) -> str:
        return f"let {self.owner} refuse {self.refuses.format(*self.arguments)}"

    def methods(self, own: Any) -> dict[str, Any]:
        """Those that the task class would have after the edit."""
        decorator, name = getattr(self.helpers, self.decorator), self.owner.rpartition(".")[2]
        return {name: (decorator(*self.arguments) if self.arguments else decorator)(getattr(own, name))}

    def _edited(self, module: cst.Module) -> cst.Module:
        given = f"({', '.join(map(written_out, self.arguments))})" if self.arguments else ""
        decorator = cst.Decorator(cst.parse_expression(self.decorator + given))

        def decorated(own: cst.FunctionDef) -> cst.FunctionDef:
            has_it = any(each.deep_equals(decorator) for each in own.decorators)
            return own if has_it else own.with_changes(decorators=[*own.decorators, decorator])

        home = f"{self.package}.{self.helpers.__name__.rpartition('.')[2]}"
        return _importing(self._within(module, decorated), home, self.decorator)


class RefuseGuesses(Decorate):
    decorator, refuses = "without_guesses", "guesses"


class RefuseGuessesInMatcher(Decorate):
    """Its argument names the matcher's one with the agent's text."""

    decorator, refuses = "refuses_guesses", "guesses"
    is_shared = True


class RefuseRepeats(Decorate):
    """No allow-list can limit what a new record holds, as a new chat does its messages."""

    decorator, refuses = "without_repeats", "a deed that is done twice"


class RefuseSwaps(Decorate):
    decorator, refuses = "without_swaps", "answers in each other's fields"


class RefuseOtherCases(Decorate):
    decorator, refuses = "without_other_cases", "a text that says what two cases ask for"


class RefuseExtras(Decorate):
    decorator, refuses = "without_extras", "changes in {} that no check needs"
    helpers: ClassVar[ModuleType] = extras


def _allow_lists_of(own: cst.ClassDef) -> list[cst.CSTNode]:
    """The method first, since it has the last word."""
    return [each for name in (_ITS_METHOD, _ALLOW_LIST) for each in own.body.body if _name_of(each) == name]


def _one_a_line(node: Any, indent: str) -> Any:
    inner = cst.ParenthesizedWhitespace(indent=True, last_line=cst.SimpleWhitespace(indent))
    *elements, last = [each.with_changes(comma=cst.Comma(whitespace_after=inner)) for each in node.elements]
    return node.with_changes(
        lbracket=cst.LeftSquareBracket(inner),
        elements=[*elements, last.with_changes(comma=cst.Comma())],
        rbracket=cst.RightSquareBracket(cst.ParenthesizedWhitespace(indent=True)),
    )


def _with_fewer_terms(line: cst.CSTNode) -> Any:
    """`SHARED + []` becomes `SHARED`, and two lists on one line become one."""
    empty = matchers.List(elements=[], lbracket=matchers.LeftSquareBracket(matchers.SimpleWhitespace()))

    def shorter(node: Any, _: object) -> Any:
        left, is_one_line = node.left, not matchers.findall(node, matchers.ParenthesizedWhitespace())
        if is_one_line and isinstance(left, cst.List) and isinstance(node.right, cst.List):
            elements = (*left.elements, *node.right.elements)
            left = cst.List([each.with_changes(comma=cst.MaybeSentinel.DEFAULT) for each in elements])
        elif not matchers.matches(node.right, empty):
            return node
        return left.with_changes(lpar=node.lpar, rpar=node.rpar) if node.lpar else left

    sums = matchers.BinaryOperation(operator=matchers.Add())
    return matchers.replace(line, sums, shorter)


def _importing(module: cst.Module, source: str, name: str) -> cst.Module:
    lines = (each for each in module.body if isinstance(each, cst.SimpleStatementLine))
    for node in (own for each in lines for own in each.body if isinstance(own, cst.ImportFrom)):
        if node.module and module.code_for_node(node.module) == source and isinstance(node.names, Sequence):
            if any(each.evaluated_name == name and not each.asname for each in node.names):
                return module
            longer = node.with_changes(names=[*node.names, cst.ImportAlias(cst.Name(name))])
            return cst.ensure_type(module.deep_replace(node, longer), cst.Module)
    line = f"from {source} import {name}"
    is_an_import = matchers.SimpleStatementLine([matchers.Import() | matchers.ImportFrom()])
    imports = [at for at, each in enumerate(module.body) if matchers.matches(each, is_an_import)]
    package = line.partition(".")[0]
    beside = [
        at for at in imports if module.code_for_node(module.body[at]).lstrip().startswith(package)
    ] or imports
    at = beside[-1] + 1 if beside else int(module.get_docstring() is not None)
    own = cst.parse_statement(line)
    return module.with_changes(body=[*module.body[:at], own, *module.body[at:]])


def _name_of(statement: cst.CSTNode) -> str | None:
    match statement:
        case cst.ClassDef(name=name) | cst.FunctionDef(name=name):
            return name.value
        case cst.SimpleStatementLine(
            body=[cst.Assign(targets=[cst.AssignTarget(cst.Name(own))]) | cst.AnnAssign(cst.Name(own))]
        ):
            return own
    return None


def _text(value: str) -> matchers.SimpleString:
    return matchers.SimpleString(
        matchers.MatchIfTrue(lambda code: cst.SimpleString(code).evaluated_value == value)
    )


def _element(value: str) -> matchers.Element:
    return matchers.Element(_text(value))


def _string(value: str) -> cst.SimpleString:
    return cst.SimpleString(written_out(value))
