"""Adding imports to a module."""

from __future__ import annotations

from collections.abc import Mapping

import libcst as cst

from taskkit.author.promotion.source import Imported, Source, Statement, is_docstring, is_import
from taskkit.workspace.suite_layout import SuiteLayout


def with_imports(host: Source, imports: Mapping[str, Imported], suites: SuiteLayout) -> Source:
    """Each goes on the line that imports from its module, or else below the imports at the top."""
    body: list[Statement] = list(host.tree.body)
    first = int(bool(body) and is_docstring(body[0]))
    for local, imported in imports.items():
        end = next((at for at in range(first, len(body)) if not is_import(body[at])), len(body))
        line = _line(local, imported, host, suites)
        for at in range(first, end):
            if extended := _extended(body[at], line, host):
                body[at] = extended
                break
        else:
            at = first if imported.module == "__future__" else end
            is_below_docstring = at == first == 1
            body.insert(at, line.with_changes(leading_lines=[cst.EmptyLine()] * is_below_docstring))
    return host.with_body(body)


def _line(local: str, imported: Imported, host: Source, suites: SuiteLayout) -> cst.SimpleStatementLine:
    alias = "" if local == (imported.name or imported.module) else f" as {local}"
    if imported.name is None:
        code = f"import {imported.module}{alias}"
    else:
        code = f"from {suites.spelled(imported.module, host.file)} import {imported.name}{alias}"
    return cst.ensure_type(cst.parse_statement(code), cst.SimpleStatementLine)


def _extended(held: Statement, line: cst.SimpleStatementLine, host: Source) -> Statement | None:
    old, new = cst.ensure_type(held, cst.SimpleStatementLine).body[0], line.body[0]
    if not (isinstance(old, cst.ImportFrom) and isinstance(new, cst.ImportFrom)):
        return None
    if isinstance(old.names, cst.ImportStar) or isinstance(new.names, cst.ImportStar):
        return None
    if old.lpar or host.module_in(old) != host.module_in(new):
        return None
    return held.with_deep_changes(old, names=[*old.names, *new.names])
