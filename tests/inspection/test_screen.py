import json

import pytest

from taskkit.api.inspect import describe_screen, list_screens
from taskkit.api.inspection.screen import load_atlas
from taskkit.appmodel.crawl.cache import RESULT_KEY, journal_of
from taskkit.appmodel.crawl.record import Crawl
from taskkit.base.errors import TaskkitError
from taskkit.workspace.layout import find_layout
from tests.nav.samples import write
from tests.reports.workspaces import write_app, write_tasks

WATER = {
    "id": "plant.water",
    "label": "Water \x1b[31m",
    "behavior": "submit",
    "paramsSchema": {"ml": "number"},
}
GARDEN = {
    "app": "garden",
    "routes": [
        {"path": "/", "entryPoint": "home", "description": "Beds"},
        {
            "path": "/plant/:id",
            "component": "Plant",
            "uiStates": [
                {"id": "plant.base", "description": "A plant", "actions": [WATER]},
                {"id": "plant.care", "search": {"tab": "care"}, "actions": [{"id": "care.mist"}]},
            ],
        },
        {"path": "/shed"},
    ],
    "transitions": [
        {"id": "plant.open", "from": "/", "to": "/plant/:id", "params": {"id": "string"}, "label": "Open"},
        {"id": "plant.latest", "from": "/", "to": "/plant/:id"},
        {"id": "plant.tab", "from": "/plant/:id", "to": "/plant/:id", "searchParams": {"tab": "string"}},
    ],
}


def tap(text):
    return {"id": "system.tap", "params": {"text": text}}


def keep_crawl(folder, **found):
    layout = find_layout(folder)
    journal_of(layout, layout.app("garden"), None).put(RESULT_KEY, Crawl(app="garden", entry="/", **found))


@pytest.fixture
def garden(tmp_path):
    write_app(tmp_path, GARDEN)
    write_tasks(tmp_path, Look=["plant.open"], Water=["plant.open", "plant.water"], Stay=["system.wait"])
    return tmp_path


def test_a_screen_has_its_actions_its_ways_and_its_tasks(garden):
    screen = describe_screen("garden", "/plant/7", workspace=garden)
    assert (screen.id, screen.description, screen.component) == ("/plant/:id", "A plant", "Plant")
    assert [(a.id, a.parameters, a.status) for a in screen.actions] == [
        ("plant.water", {"ml": "number"}, None)
    ]
    assert [[move.id for move in way] for way in screen.ways] == [["plant.open"], ["plant.latest"]]
    assert [(task.id, task.actions) for task in screen.tasks] == [
        ("yard.Water", ["plant.water"]),
        ("yard.Look", []),
    ]
    assert screen.other_states == ["/plant/:id?tab=care"]
    assert {"tab": "care"} in [move.params for move in screen.transitions]


def test_a_screen_is_named_as_a_target_of_path_is(garden):
    assert describe_screen("garden", workspace=garden).id == "/"
    assert describe_screen("garden", "care.mist", workspace=garden).id == "/plant/:id?tab=care"
    assert "No transition leads there" in describe_screen("garden", "/shed", workspace=garden).unreachable
    with pytest.raises(TaskkitError, match="Nearest: /shed"):
        describe_screen("garden", "/sheds", workspace=garden)


def test_an_edited_task_is_seen_afresh(garden):
    assert len(describe_screen("garden", "/plant/:id", workspace=garden).tasks) == 2
    write_tasks(garden, Other=["plant.latest"])
    assert [task.id for task in describe_screen("garden", "/plant/:id", workspace=garden).tasks] == [
        "yard.Other"
    ]


def test_a_way_through_actions_has_them_as_steps(garden):
    layout = find_layout(garden)
    ways = load_atlas(layout, layout.app("garden")).ways(["plant.water", "care.mist"], limit=1)
    assert [move.id for move in ways.ways[0]] == ["plant.open", "plant.water", "plant.tab", "care.mist"]


def test_screens_are_found_by_the_words_of_their_actions(garden):
    found = list_screens("garden", "WATER plant", workspace=garden)
    assert [(screen.id, list(screen.actions)) for screen in found] == [("/plant/:id", ["plant.water"])]


def test_a_crawl_adds_what_worked_until_the_app_changes(garden, command):
    change = {"path": "apps.garden.plants[id=7].wet", "before": False, "after": True}
    keep_crawl(
        garden,
        actions=[{"id": "plant.water", "node": "/plant/:id", "status": "worked", "changes": [change]}],
        edges=[
            {
                "id": "plant.latest",
                "source": "/",
                "target": "/plant/:id",
                "status": "covered",
                "cause": "a toast",
            }
        ],
    )
    status, text, _ = command("screen", "garden", "plant.water")
    assert status == 0
    assert "apps.garden.plants[id=7].wet: false → true" in text
    assert "\x1b" not in text
    home = json.loads(command("screen", "garden", "--format", "json")[1])
    assert [(move["status"], move["cause"]) for move in home["transitions"]] == [
        (None, None),
        ("covered", "a toast"),
    ]
    write_app(garden, GARDEN | {"transitions": []})
    assert not describe_screen("garden", workspace=garden).crawled


def test_an_app_with_no_declaration_is_described_from_its_crawl(tmp_path):
    write(tmp_path / "apps_nav/garden/manifest.json", {"id": "garden", "name": "Garden", "language": "en"})
    with pytest.raises(TaskkitError, match="taskkit crawl garden"):
        describe_screen("garden", workspace=tmp_path)
    typed = {"id": "system.type", "params": {"value": "fern"}}
    keep_crawl(
        tmp_path,
        screens=[{"id": screen, "status": "reached"} for screen in ("/", "/shed", "/found")],
        edges=[
            {"id": "shed.open", "source": "/", "target": "/shed", "status": "worked", "steps": [tap("Shed")]},
            {
                "id": "go.find",
                "source": "/",
                "target": "/found",
                "status": "worked",
                "steps": [typed, tap("Go")],
            },
        ],
        actions=[{"id": "shed.lock", "node": "/shed", "status": "worked", "steps": [tap("Lock")]}],
    )
    write_tasks(tmp_path, Lock=[tap("Shed"), tap("Lock")], Elsewhere=[tap("Pond"), tap("Lock")])
    shed = describe_screen("garden", "/shed", workspace=tmp_path)
    assert [move.steps[0].params for move in shed.ways[0]] == [{"text": "Shed"}]
    assert [(task.id, task.actions) for task in shed.tasks] == [("yard.Lock", ["shed.lock"])]
    assert [move.target for move in describe_screen("garden", workspace=tmp_path).transitions] == [
        "/shed",
        "/found",
    ]
