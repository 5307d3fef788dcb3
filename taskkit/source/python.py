"""Reading Python without running it."""

from __future__ import annotations

import ast
import warnings
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text


def parsed(code: str | bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code)


def parse_python(file: Path) -> ast.Module:
    return parse_source(read_text(file), file)


def parse_source(source: str, file: Path) -> ast.Module:
    try:
        return parsed(source)
    except SyntaxError as error:
        raise TaskkitError(
            f"not valid Python: {error.msg}", file=file, line=error.lineno, remedy="Correct the syntax."
        ) from error
    except (RecursionError, MemoryError) as error:
        raise TaskkitError("the code nests too deeply for Python", file=file, remedy="Flatten it.") from error


def import_start(file: Path, level: int, root: Path) -> Path:
    """The folder from which an import of `file` with this many dots is looked for."""
    return file.parents[min(level, len(file.parents)) - 1] if level else root


def module_file(start: Path, dotted: str) -> Path | None:
    """A folder is a package without code."""
    target = start.joinpath(*dotted.split("."))
    return next(
        (path for path in (target / "__init__.py", Path(f"{target}.py"), target) if path.exists()), None
    )


def base_names(definition: ast.ClassDef) -> list[str]:
    """The last part of each base's name: `BaseTask` for `sdk.BaseTask`."""
    return [ast.unparse(base).rpartition(".")[2] for base in definition.bases]


def class_attribute(definition: ast.ClassDef, name: str) -> ast.expr | None:
    """The expression that the class body last assigns to `name`."""
    for statement in reversed(definition.body):
        match statement:
            case ast.Assign(targets=[ast.Name(id=target)], value=value) if target == name:
                return value
            case ast.AnnAssign(target=ast.Name(id=target), value=annotated) if target == name:
                return annotated
    return None


def strings_in(node: ast.AST | None) -> tuple[str, ...]:
    """The string literals of a list, or the keys of a dict."""
    items = node.keys if isinstance(node, ast.Dict) else getattr(node, "elts", ())
    return tuple(
        item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)
    )
