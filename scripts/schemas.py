"""Write schemas/ from the pydantic models. With --check, only say whether it is current."""

from __future__ import annotations

import json
from pathlib import Path

import click
from pydantic import BaseModel

from taskkit.appmodel.crawl.record import Crawl
from taskkit.appmodel.format import AppModel
from taskkit.author.families import Recipe
from taskkit.base.files import write_atomic
from taskkit.base.jsonfile import schema_of
from taskkit.episodes.episode_file import Line
from taskkit.episodes.export.folder import Manifest as ExportManifest
from taskkit.lint.baseline import Baseline
from taskkit.lint.settings import Settings
from taskkit.nav.declaration import Declaration
from taskkit.program.codegen.spec import TaskSpec
from taskkit.proof.solutions_json import SolutionsFile
from taskkit.workspace.apps import Manifest
from taskkit.workspace.ledger import Ledger

MODELS: dict[str, type[BaseModel]] = {
    "app-manifest": Manifest,
    "app-model": AppModel,
    "crawl": Crawl,
    "episode-line": Line,
    "export-manifest": ExportManifest,
    "family": Recipe,
    "generated-ledger": Ledger,
    "lint-baseline": Baseline,
    "lint-settings": Settings,
    "navigation-declaration": Declaration,
    "solutions": SolutionsFile,
    "task-spec": TaskSpec,
}
FOLDER = Path(__file__).resolve().parent.parent / "schemas"


@click.command(help=__doc__)
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if a file is out of date.")
@click.option("--folder", type=Path, default=FOLDER, help="Where the schemas are.")
def main(check: bool, folder: Path) -> None:
    wanted = {
        folder / f"{name}.schema.json": json.dumps(schema_of(model), ensure_ascii=False, indent=2) + "\n"
        for name, model in MODELS.items()
    }
    faults = [
        f"{file} has no model: remove it" for file in folder.glob("*.schema.json") if file not in wanted
    ]
    for file, text in wanted.items():
        if file.is_file() and file.read_text(encoding="utf-8") == text:
            continue
        if check:
            faults.append(f"{file} is out of date: run `python scripts/schemas.py`")
        else:
            write_atomic(file, text, overwrite=True)
    if faults:
        raise SystemExit("\n".join(faults))


if __name__ == "__main__":
    main()
