"""Setting the `optimal_paths` of a class in Python source. All else stays, byte for byte."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import libcst as cst
from libcst import matchers

from taskkit.base.errors import TaskkitError
from taskkit.source.python import parsed
from taskkit.source.python_literals import written_out

ATTRIBUTE = "optimal_paths"


def with_paths(source: bytes, paths: Mapping[str, Sequence[Any]]) -> bytes:
    """`paths` has the new first path of each class, by its name."""
    try:
        module = cst.parse_module(source)
        if module.bytes != source:
            raise TaskkitError("its layout would not be kept")
        body = list(module.body)
        for name, path in paths.items():
            places = [
                at
                for at, node in enumerate(body)
                if isinstance(node, cst.ClassDef) and node.name.value == name
            ]
            if not places:
                raise TaskkitError(f"the class {name} is not written out in it")
            task_class = cst.ensure_type(body[places[-1]], cst.ClassDef)
            body[places[-1]] = with_attribute(task_class, ATTRIBUTE, _paths_node(path, module))
        edited = module.with_changes(body=body).bytes
        parsed(edited)
    except (cst.ParserSyntaxError, SyntaxError, ValueError, RecursionError) as error:
        raise TaskkitError(f"it cannot be edited safely ({type(error).__name__})") from error
    return edited


def with_attribute(task_class: cst.ClassDef, name: str, value: cst.BaseExpression) -> cst.ClassDef:
    suite = task_class.body
    if isinstance(suite, cst.SimpleStatementSuite):  # class Task(Base): apps = ["notes"]
        line = cst.SimpleStatementLine(suite.body, trailing_whitespace=suite.trailing_whitespace)
        suite = cst.IndentedBlock([line])
    block = cst.ensure_type(suite, cst.IndentedBlock)
    lines = list(block.body)
    mentions = [at for at, line in enumerate(lines) if _binds(line, name)]
    if mentions and (edited := _reassigned(lines[mentions[-1]], name, value)):
        lines[mentions[-1]] = edited
    else:
        methods = (at for at, line in enumerate(lines) if isinstance(line, cst.FunctionDef))
        place = mentions[-1] + 1 if mentions else next(methods, len(lines))
        assignment = cst.Assign([cst.AssignTarget(cst.Name(name))], value)
        lines.insert(place, cst.SimpleStatementLine([assignment]))
    return task_class.with_changes(body=block.with_changes(body=lines))


def _binds(line: cst.BaseStatement, name: str) -> bool:
    if isinstance(line, cst.FunctionDef):
        return line.name.value == name
    return bool(matchers.findall(line, matchers.Name(name)))


def _reassigned(
    line: cst.BaseStatement, attribute: str, value: cst.BaseExpression
) -> cst.SimpleStatementLine | None:
    """A constant that it named is left alone, for others may share it. Its further paths stay too."""
    if not isinstance(line, cst.SimpleStatementLine) or len(line.body) != 1:
        return None
    statement, name = line.body[0], matchers.Name(attribute)
    is_plain = matchers.Assign([matchers.AssignTarget(name)]) | matchers.AnnAssign(name)
    if not matchers.matches(statement, is_plain) or not isinstance(statement, cst.Assign | cst.AnnAssign):
        return None
    dropped = old = statement.value
    if (
        isinstance(value, cst.List)
        and isinstance(old, cst.List)
        and len(old.elements) > 1
        and _is_a_path(first := old.elements[0])
    ):
        dropped = first.value
        value = old.with_changes(
            elements=[first.with_changes(value=value.elements[0].value), *old.elements[1:]]
        )
    comments = matchers.findall(dropped, matchers.Comment()) if dropped else []
    kept = [cst.EmptyLine(comment=cst.ensure_type(comment, cst.Comment)) for comment in comments]
    return line.with_changes(
        body=[statement.with_changes(value=value)], leading_lines=[*line.leading_lines, *kept]
    )


def _is_a_path(element: cst.BaseElement) -> bool:
    return isinstance(element, cst.Element) and isinstance(element.value, cst.List | cst.Tuple)


def _paths_node(path: Sequence[Any], module: cst.Module) -> cst.List:
    """A step to a line, indented from wherever the statement stands."""

    def new_line(depth: int) -> cst.ParenthesizedWhitespace:
        return cst.ParenthesizedWhitespace(
            indent=True, last_line=cst.SimpleWhitespace(module.default_indent * depth)
        )

    def listed(items: Sequence[cst.BaseExpression], depth: int) -> cst.List:
        commas = [*(cst.Comma(whitespace_after=new_line(depth + 1)) for _ in items[1:]), cst.Comma()]
        return cst.List(
            [cst.Element(item, comma) for item, comma in zip(items, commas, strict=True)],
            cst.LeftSquareBracket(new_line(depth + 1)),
            cst.RightSquareBracket(new_line(depth)),
        )

    return listed([listed([cst.parse_expression(written_out(step)) for step in path], 1)], 0)
