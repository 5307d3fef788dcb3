"""The warning about task classes that no command would load."""

from __future__ import annotations

from pathlib import Path

from taskkit.cli.output import note


def warn_of_misplaced_tasks(workspace: Path | None, *, is_static: bool = False) -> None:
    from taskkit.workspace.catalog import BUILDS_CLASSES, Catalog
    from taskkit.workspace.layout import find_layout

    layout = find_layout(workspace)
    catalog = Catalog(layout)
    for file in catalog.builders() if is_static else ():
        note(f"warning: {layout.relative(file)}: {BUILDS_CLASSES}. They are not listed.")
    for each in catalog.misplaced():
        note(f"warning: {layout.relative(each.file)}:{each.line}: {each.problem}. {each.remedy}")
