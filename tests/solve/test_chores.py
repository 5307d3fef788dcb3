import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taskkit
from taskkit.proof.solver.chores import Chore, paths_in
from tests.workspaces import with_suite

HERE = Path(__file__).parent
TREE = ("os", "files")


@pytest.fixture(scope="module")
def proofs(tmp_path_factory):
    folder = with_suite(tmp_path_factory.mktemp("filing"), "filing", HERE / "filing.py")
    shutil.copytree(HERE / "cabinet", folder / "apps_nav/cabinet")
    result = taskkit.validate(workspace=folder, solve=True, seeds=1, probes=["solution"], jobs=1)
    return {proof.id.removeprefix("filing."): proof for proof in result.tasks}


def words_of(proof):
    assert proof.verdict == "proven", proof.reason
    steps = (step.params for step in proof.samples[0].steps)
    return " > ".join(filter(None, (each.get("text") or each.get("value") for each in steps)))


def test_one_file_is_deleted_and_another_renamed_and_the_third_is_kept(proofs):
    expected = "Work > Drafts > More > Delete > Yes > More > Rename > final.txt > Save"
    assert words_of(proofs["TidyDrafts"]) == expected


def test_the_folder_that_a_file_moves_to_is_made_first(proofs):
    expected = "Work > New folder > Sent > Save > Drafts > More > Move > Work > Sent > Move here"
    assert words_of(proofs["FileTheOffer"]) == expected


def test_a_wordless_choice_is_found_among_those_that_change_the_same_value(proofs):
    assert words_of(proofs["OrangeInk"]).startswith("Ink")


@given(st.lists(st.text("ab .", min_size=1, max_size=3), min_size=2, max_size=5, unique=True))
def test_a_folder_moves_with_all_that_is_in_it_and_nothing_else(names):
    moved, *others = (f"/top/{each}" for each in names)
    paths = ["/top", "/new", moved, f"{moved}/inner", *others]
    state = {"os": {"files": [{"id": f"#{at}", "path": each} for at, each in enumerate(paths)]}}
    after = Chore(TREE, moved, "/new/place").forecast(state)
    assert paths_in(after, TREE) == {"/top", "/new", "/new/place", "/new/place/inner", *others}
