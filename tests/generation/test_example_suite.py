"""examples/suite has a task of every family, and stays proven."""

import shutil
from pathlib import Path

import taskkit
from taskkit import runtime
from taskkit.author.families import Library
from taskkit.author.seal import is_as_built
from taskkit.workspace.layout import find_layout
from taskkit.workspace.ledger import generated_tasks

SUITE = Path(__file__).parents[2] / "examples" / "suite"


def test_it_has_every_family_with_todays_shared_code():
    layout = find_layout(SUITE)
    families = {entry.family for entry in generated_tasks(layout).values()}
    # The bundled phone has no app that keeps a result, and no record with a number and two marks.
    assert families == {family.name for family in Library(layout).families()} - {"three_apps", "conditional"}
    for file in Path(runtime.__file__).parent.glob("*.py"):
        assert (SUITE / "tasks" / "examples" / "shared" / file.name).read_bytes() == file.read_bytes()


def test_its_classes_can_be_built_again():
    texts = [file.read_text("utf-8") for file in (SUITE / "tasks" / "examples" / "defs").glob("[A-Z]*.py")]
    assert texts and all(map(is_as_built, texts))


def test_it_is_proven_and_lints_clean(tmp_path, is_slow_run):
    workspace = shutil.copytree(SUITE, tmp_path / "suite")
    assert taskkit.lint_paths(workspace=workspace, profile="mobilegym").findings == []
    probes = () if is_slow_run else ("solution", "idle", "prefix")
    proofs = taskkit.validate(workspace=workspace, seeds=[0], probes=probes, jobs=1).tasks
    assert {proof.id: proof.reason for proof in proofs} == dict.fromkeys(generated_tasks(find_layout(SUITE)))
