import json
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.api.reports import graph_diff
from taskkit.base.errors import TaskkitError
from taskkit.nav.comparison import compare
from tests.nav.samples import graph_of, move, route, write
from tests.reports.workspaces import write_app, write_tasks

WATER = ["beds.open", "plant.open", "care.open", "plant.water.toggle"]


@pytest.fixture
def diff(tmp_path, garden):
    """Compare `garden`, as the test has changed it, with what it was."""
    old = write(tmp_path / "old.json", garden)

    def compared():
        write_app(tmp_path, garden)
        return graph_diff("garden", old, workspace=tmp_path).to_json()

    return compared


@pytest.fixture
def git(tmp_path, garden):
    """A repository whose one commit has the garden."""
    if not shutil.which("git"):
        pytest.skip("needs git")

    def run_git(*arguments):
        settings = ["-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *settings, *arguments], cwd=tmp_path, check=True, capture_output=True)

    write_app(tmp_path, garden)
    run_git("init")
    run_git("add", ".")
    run_git("commit", "-m", "Plant")
    return run_git


def test_key_order_is_no_change(diff, garden):
    garden["routes"][3]["uiStates"][1]["search"] = {"tab": "water", "sheet": "care"}
    garden["transitions"].reverse()
    result = diff()
    assert not any(changes for part in ("screens", "edges", "actions") for changes in result[part].values())


def test_changed_fields_and_a_renamed_screen(diff, garden):
    garden["routes"][2]["path"] = garden["transitions"][1]["to"] = "/packets"
    garden["transitions"][0]["mode"] = "replace"
    garden["routes"][4]["uiStates"][0]["actions"][0]["label"] = "Lock"
    result = diff()
    assert result["screens"] == {"added": [{"id": "/packets"}], "removed": [{"id": "/seeds"}], "changed": []}
    assert result["renames"] == [{"kind": "screen", "old": "/seeds", "new": "/packets"}]
    assert [list(edge["fields"]) for edge in result["edges"]["changed"]] == [["mode"], ["target"]]
    assert result["actions"]["changed"][0]["fields"] == {"label": {"old": "shed.lock.toggle", "new": "Lock"}}


def test_only_tasks_that_walked_before_are_blamed(diff, garden, tmp_path):
    write_tasks(tmp_path, Water=WATER, Sow=["seeds.open"], Stale=["gone"], Tap=["system.tap", "seeds.open"])
    garden["transitions"][3]["id"] = "care.show"
    result = diff()
    (broken,) = result["broken_tasks"]
    assert [broken[key] for key in ("task", "file", "line", "step")] == [
        "yard.Water",
        "tasks/yard/tasks.py",
        4,
        3,
    ]
    assert "care.show" in broken["reason"]
    assert [finding["task"] for finding in result["already_broken_tasks"]] == ["yard.Stale"]
    assert [finding["task"] for finding in result["unsure_tasks"]] == ["yard.Tap"]


def test_a_push_that_becomes_a_replace_breaks_back(diff, garden, tmp_path):
    write_tasks(tmp_path, Both=["beds.open", "system.back", "seeds.open"])
    garden["transitions"][0]["mode"] = "replace"
    assert [finding["step_id"] for finding in diff()["broken_tasks"]] == ["seeds.open"]


def test_a_placeholder_that_loses_a_value_is_a_doubt(diff, garden, tmp_path):
    write_tasks(tmp_path, Open=["s{place}.open"])
    del garden["transitions"][1]
    assert diff()["broken_tasks"]
    write(
        tmp_path / "old.json",
        {**garden, "transitions": [move(n, "/", "/beds") for n in ("sa.open", "sb.open")]},
    )
    garden["transitions"].append(move("sa.open", "/", "/beds"))
    assert "sb.open" in diff()["unsure_tasks"][0]["reason"]


def test_revisions(run_here, git, garden, tmp_path):
    write_tasks(tmp_path, Water=WATER)
    assert run_here("graph", "garden", "--diff", "HEAD").returncode == 0
    del garden["transitions"][0]
    file = write_app(tmp_path, garden)
    done = run_here("graph", file, "--diff", "HEAD")
    assert done.returncode == 1
    assert "- beds.open: / -> /beds" in done.stdout
    assert "tasks/yard/tasks.py:4: yard.Water" in done.stdout
    git("commit", "-am", "Dig up")
    file.write_text("not read")
    done = run_here("graph", "garden", "--diff", "HEAD~1..HEAD", "--format", "json")
    assert [finding["task"] for finding in json.loads(done.stdout)["broken_tasks"]] == ["yard.Water"]


@pytest.mark.parametrize("revision", ["nope", "", "--output=x", "HEAD..--all", "HEAD:apps_nav"])
def test_an_unknown_revision(git, tmp_path, revision):
    with pytest.raises(TaskkitError, match="neither a file nor a git revision"):
        graph_diff("garden", revision, workspace=tmp_path)


def test_a_file_that_the_revision_lacks_or_that_is_broken_there(git, garden, tmp_path):
    write_app(tmp_path, "{", name="weeds")
    git("add", ".")
    git("commit", "-m", "Sow weeds")
    write_app(tmp_path, garden, name="weeds")
    with pytest.raises(TaskkitError, match="does not exist in the revision"):
        graph_diff("weeds", "HEAD~1", workspace=tmp_path)
    with pytest.raises(TaskkitError, match=r"^HEAD:navigation\.declaration\.json:1:"):
        graph_diff("weeds", "HEAD", workspace=tmp_path)


def test_no_repository_and_no_git(git, tmp_path, monkeypatch):
    (tmp_path / ".git").rename(tmp_path / "away")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    with pytest.raises(TaskkitError, match="no git repository"):
        graph_diff("garden", "HEAD", workspace=tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TaskkitError, match="git is not installed"):
        graph_diff("garden", "HEAD", workspace=tmp_path)


PLACES = ["/", "/a", "/b"]
MOVES = st.sets(
    st.tuples(st.sampled_from("xyz"), st.sampled_from(PLACES), st.sampled_from(PLACES)), max_size=8
)


@given(MOVES, MOVES)
def test_applying_the_changes_to_the_old_edges_gives_the_new(before, after):
    old, new = (
        graph_of(list(map(route, PLACES)), [move(*m) for m in sorted(side)]) for side in (before, after)
    )
    edges = {(edge.id, edge.source, edge.target) for edge in old.edges}
    for change in compare(old, new).edges:
        name, source, target = change.names.values()
        if change.status == "changed":
            edges.remove((name, source, change.fields["target"][0]))
        edges ^= {(name, source, target)}
    assert edges == {(edge.id, edge.source, edge.target) for edge in new.edges}
    assert not compare(old, old)
