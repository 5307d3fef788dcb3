"""The methods of a program's class: the walk over its statements that every pass shares."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence

from taskkit.program.expressions import code_of
from taskkit.program.tree import Ask, Block, Call, For, If, Let, Over, Program, is_late, nodes_in

Lines = Iterable[str]

# A longer definition stands once, in a method of its own.
_LONGEST_REPEATED = 100


def has_method(fact: Let) -> bool:
    is_computed = any(isinstance(each, Over) for each in nodes_in(fact.value))
    return is_computed or len(code_of(fact.value)) > _LONGEST_REPEATED


def prelude(facts: Sequence[Let], state: str | None) -> list[str]:
    """Every name that a method could need. `pruned` keeps those that it does."""
    values = (f"self.find_{each.name}(state)" if has_method(each) else code_of(each.value) for each in facts)
    named = (f"{each.name} = {value}" for each, value in zip(facts, values, strict=True))
    return [*([f"state = {state}"] if state else []), "phone = Clock(state)", *named]


def fact_methods(program: Program) -> Iterator[tuple[str, str]]:
    """Each with its name."""
    for at, fact in enumerate(program.facts):
        if has_method(fact):
            lines = [*prelude(program.facts[:at], None), f"return {code_of(fact.value)}"]
            yield f"find_{fact.name}", method(f"def find_{fact.name}(self, state)", lines)


def walk(program: Program, block: Block, write: Callable[[Call | Ask], Lines], *, late: bool) -> list[str]:
    """The block's own ifs, loops and names around what `write` gives. `late` ones only if a pass has them."""
    lines: list[str] = []
    for statement in block:
        match statement:
            case Let(name=name, value=value):
                if statement not in program.facts and (late or not is_late(value)):
                    lines.append(f"{name} = {code_of(value)}")
            case If(test=test, then=then, otherwise=otherwise):
                cases = [walk(program, each, write, late=late) for each in (then, otherwise)]
                lines += branches(code_of(test), *cases) if any(cases) else []
            case For(variable=variable, of=of, body=body):
                inner = walk(program, body, write, late=late)
                lines += under(f"for {variable} in {code_of(of)}", inner) if inner else []
            case _:
                lines += write(statement)
    return lines


def under(head: str, body: Lines) -> list[str]:
    return [f"{head}:", *(textwrap.indent(line, "    ") for line in [*body] or ["pass"])]


def branches(test: str, then: Lines, otherwise: Lines) -> list[str]:
    return [*under(f"if {test}", then), *under("else", otherwise)]


def method(signature: str, lines: Lines) -> str:
    return "\n".join(under(signature, pruned(lines))) + "\n"


def pruned(lines: Lines) -> list[str]:
    """Without the names that nothing reads, and the blocks that are then empty."""
    (function,) = ast.parse("\n".join(under("async def _()", lines))).body
    assert isinstance(function, ast.AsyncFunctionDef)
    known = None
    while known != (now := ast.dump(function)):
        known = now
        names = (each for each in ast.walk(function) if isinstance(each, ast.Name))
        function.body = _needed(function.body, {each.id for each in names if isinstance(each.ctx, ast.Load)})
    return [ast.unparse(each) for each in function.body]


def _needed(body: list[ast.stmt], read: set[str]) -> list[ast.stmt]:
    kept = []
    for node in body:
        if isinstance(node, ast.If | ast.For):
            node.body, node.orelse = _needed(node.body, read), _needed(node.orelse, read)
            if isinstance(node, ast.If) and not node.body:
                node.test, node.body, node.orelse = ast.UnaryOp(ast.Not(), node.test), node.orelse, []
        match node:
            case ast.Pass() | ast.If(body=[]) | ast.For(body=[]):
                continue
            case ast.Assign(targets=[ast.Name(id=name)]) if name not in read:
                continue
        kept.append(node)
    return kept
