"""Reading a declaration from TypeScript or JSON."""

from __future__ import annotations

from pathlib import Path

from pydantic import ValidationError

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import Document, Model, read_document, validate
from taskkit.nav.collector import collector_paused
from taskkit.nav.declaration import DECLARATION_STEM, Declaration
from taskkit.nav.route_table import is_route_table, read_route_table
from taskkit.source.ts_constants import read_constant

DECLARATION_SUFFIXES = (".ts", ".json")
_EXPORTS = ("NAVIGATION_DECLARATION", "navigationDeclaration", "default")


@collector_paused()
def load_declaration(path: Path | str) -> Declaration:
    """The declaration in a `.ts` file, which is never run, or in a `.json` file."""
    return declaration_of(read_declaration(Path(path)))


def read_declaration(path: Path) -> Document:
    """The declaration as it is written, with the line of each key."""
    suffix = path.suffix.lower()
    if suffix not in DECLARATION_SUFFIXES:
        raise TaskkitError("not a navigation declaration", file=path, remedy="Give a .ts or a .json file.")
    if is_route_table(path):
        return read_route_table(path)
    return read_constant(path, _EXPORTS) if suffix == ".ts" else read_document(path)


def declaration_of(document: Document) -> Declaration:
    path = document.path
    declaration = validate_quickly(document, Declaration)
    if declaration.app:
        return declaration
    own_name = path.resolve().parent.name if path.stem.lower() == DECLARATION_STEM else path.stem
    return declaration.model_copy(update={"app": str(document.value.get("appId") or own_name)})


def validate_quickly(document: Document, model: type[Model]) -> Model:
    """`validate`, but the slow JSON Schema is consulted only to accept or explain what the model refuses."""
    try:
        return model.model_validate(document.value, strict=True)
    except ValidationError:
        return validate(document, model)
