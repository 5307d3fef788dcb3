import json
import shutil
import subprocess

import pytest

from taskkit.api import navigation
from taskkit.base.errors import TaskkitError
from taskkit.cli.main import main
from tests.nav.samples import GARDEN, write

CARE = "/plant/:id?sheet=care&tab=water"
WATER = "plant.water.toggle"


@pytest.fixture(autouse=True)
def garden(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(tmp_path / "apps_nav/garden/navigation.declaration.json", GARDEN)


@pytest.fixture
def taskkit(capsys):
    def run(line, status=0):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


@pytest.mark.parametrize(
    ("link", "screen"),
    [
        ("/plant/42", "/plant/:id"),
        ("/plant/42?x=1#top", "/plant/:id"),
        ("/plant/7?tab=water&sheet=care", CARE),
    ],
)
def test_a_link_names_a_start_or_a_target(link, screen):
    assert navigation.path("garden", link).node.id == screen
    assert navigation.path("garden", WATER, start=link).start == screen


def test_deep_links_reach_what_the_entry_does_not():
    rows = navigation.enumerate_paths("garden", deep_links=True)
    assert [(row.start, row.node.id) for row in rows] == [("/shed", "/shed"), ("/", CARE)]
    assert navigation.tour("garden", cover="actions", deep_links=True).uncovered == ()


def test_several_targets(taskkit):
    way = json.loads(taskkit(f"path garden /beds /seeds {WATER} --format json"))
    steps = ["beds.open", "system.back", "seeds.open", "plant.open", "care.open"]
    assert [step["id"] for step in way["steps"]] == steps
    assert [(stop["after"], stop["action"]) for stop in way["stops"]] == [(1, None), (3, None), (5, WATER)]
    assert "system.back  <- /" in taskkit("path garden /beds /seeds")


@pytest.mark.parametrize(
    ("options", "lines", "truncated"),
    [("--all", 2, False), ("--sample 1 --seed 4", 1, True), ("-k 1", 1, True), ("--max-depth 3", 2, False)],
)
def test_every_format_flags_a_cut(taskkit, options, lines, truncated):
    for command in (f"path garden {WATER}", "enumerate-paths garden"):
        paths = list(map(json.loads, taskkit(f"{command} {options} --format jsonl").splitlines()))
        assert [(len(path["steps"]), path["truncated"]) for path in paths] == [(3, truncated)] * lines
        assert ("not listed" in taskkit(f"{command} {options}")) == truncated
    whole = json.loads(taskkit(f"path garden {WATER} {options} --format json"))
    assert (whole["paths"], whole["truncated"]) == ([path["steps"] for path in paths], truncated)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("path garden /plant/1?sheet=cure", "unknown screen"),
        ("path garden /shed", "--deep-links"),
        (f"path garden {WATER} --max-depth 2", "It takes 3"),
        ("path garden /beds /seeds --no-back", "/seeds cannot be reached after /beds"),
        ("path garden /beds /seeds -k 2", "Give one target"),
        ("path garden /beds --all --limit 2", "only one"),
        ("path garden /beds --seed 2", "without --sample"),
        ("path garden /beds --max-depth 101", "0 to 100"),
        ("enumerate-paths garden --force", "without --mobilegym"),
    ],
)
def test_an_impossible_request_says_why(taskkit, line, message):
    assert message in taskkit(line, status=2)


def test_steps_carry_their_bound_parameters(taskkit, garden, tmp_path):
    declaration = json.loads(json.dumps(GARDEN))
    declaration["transitions"][2]["dataSource"] = {"ref": "plants", "paramMapping": {"id": "id"}}
    write(garden, declaration)
    write(tmp_path / "data.json", {"plants": [{"id": "fern"}, {"id": "rose"}]})
    way = json.loads(taskkit("path garden /plant/rose?x=1 --data data.json --format json"))
    assert (way["node"], way["steps"][-1]["boundParams"]) == ("/plant/rose", {"id": "rose"})
    assert "unknown screen" in taskkit("path garden /plant/oak --data data.json", status=2)


def test_tour(taskkit):
    tour = json.loads(taskkit("tour garden --format json"))
    assert (tour["covered"], tour["total"], len(tour["walks"])) == (5, 6, 1)
    assert [item["id"] for item in tour["uncovered"]] == ["pond.open"]
    text = taskkit("tour garden --cover actions")
    assert "1 action not covered: its screen cannot be reached\n  shed.lock.toggle  on /shed" in text
    assert text.endswith("garden: 1 of 2 actions covered by 1 walk, 4 steps\n")


def test_mobilegym_files_replace_nothing_unasked(tmp_path):
    mine = write(tmp_path / "public/garden_action_tasks.json", "my notes")
    with pytest.raises(TaskkitError, match="--force"):
        navigation.export_action_tasks("garden", out=mine.parent)
    assert list(mine.parent.iterdir()) == [mine]
    navigation.export_action_tasks("garden", out=mine.parent, force=True, limit=1)
    [task] = json.loads(mine.read_bytes())
    assert (task["trajectoryCount"], task["count"], task["truncated"]) == (1, 2, True)
    assert [step["kind"] for step in task["trajectoriesDetailed"][0]["steps"]] == [
        *["transition"] * 3,
        "action",
    ]


def test_mobilegyms_generator_makes_our_tasks_from_our_graph(checkout, tmp_path):
    if not (shutil.which("node") and (checkout / "node_modules/typescript").is_dir()):
        pytest.skip("needs node, and the checkout's node_modules")
    graph, ours, _ = navigation.export_action_tasks("garden", out="public")["garden"]
    script = checkout / "scripts/generate_action_tasks_from_nav_graph.mjs"
    subprocess.run(
        ["node", script, "--graph", graph, "--out", "theirs.json"], check=True, capture_output=True
    )
    theirs = json.loads((tmp_path / "theirs.json").read_bytes())
    assert json.loads(ours.read_bytes()) == [{**task, "count": 2, "truncated": False} for task in theirs]
