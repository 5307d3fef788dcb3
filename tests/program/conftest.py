"""A small app's model, written out, so that programs can be read and judged with no browser."""

from pathlib import Path

import pytest

from taskkit.appmodel.format import AppModel
from taskkit.appmodel.world import World
from taskkit.program.lexicon import Lexicon
from taskkit.program.reader import read_program
from taskkit.program.schema import AppSchema, Schema
from taskkit.workspace.layout import find_layout

NOW = 1_773_801_000_000  # 2026-03-18 10:30 in Shanghai
DAY = 86_400_000


def plant(number, name, room, height, is_thirsty, age):
    return {
        "id": f"p{number}",
        "name": name,
        "roomId": room,
        "height": height,
        "thirsty": is_thirsty,
        "plantedAt": NOW - age * DAY,
    }


STATE = {
    "os": {"time": {"timestamp": NOW, "formatted": "10:30"}, "providers": {}},
    "apps": {
        "garden": {
            "water": 140,
            "rooms": [{"id": "r1", "name": "Hall"}, {"id": "r2", "name": "Attic"}],
            "plants": [
                plant(1, "Fern", "r1", 31, True, 2),
                plant(2, "Ivy", "r2", 58, False, 5),
                plant(3, "Moss", "r1", 4, True, 9),
                plant(4, "Palm", "r2", 97, True, 40),
                plant(5, "Sage", "r1", 22, False, 70),
                plant(6, "Aloe", "r2", 16, False, 100),
            ],
            "notes": [{"id": "n1", "text": "Buy soil", "mood": "calm"}],
        }
    },
}
PLANT = {"name": "plant", "type": "record", "collection": "plants", "example": "p1"}
OPEN = {"id": "plant.open", "params": {"id": "{plant.id}"}}
MOODS = [{"label": "Calm", "stored": "calm"}, {"label": "Busy", "stored": "busy"}]
OPERATIONS = [
    {
        "name": "switch_thirsty",
        "arguments": [PLANT, {"name": "on", "type": "switch", "stored_when_on": True}],
        "steps": [OPEN, "plant.thirsty.toggle"],
        "effects": [
            {"kind": "set", "path": "apps.garden.plants[id={plant.id}].thirsty", "value": "{on.stored}"}
        ],
    },
    {
        "name": "delete_plant",
        "arguments": [PLANT],
        "steps": [OPEN, "plant.delete"],
        "effects": [{"kind": "delete", "path": "apps.garden.plants[id={plant.id}]"}],
    },
    {
        "name": "create_note",
        "arguments": [
            {"name": "text", "type": "text"},
            {"name": "mood", "type": "option", "optional": True, "extra": True, "options": MOODS},
        ],
        "steps": [
            {"id": "note.input", "params": {"value": "{text}"}},
            {"id": "system.tap", "params": {"text": "{mood}"}, "when": "mood"},
            "note.save",
        ],
        "effects": [
            {
                "kind": "create",
                "path": "apps.garden.notes",
                "fields": {"text": "{text}", "mood": "{mood.stored}"},
            }
        ],
    },
]


def schema_in(folder, language="en"):
    model = AppModel.model_validate(
        {"app": "garden", "operations": [{**o, "tried": [{}]} for o in OPERATIONS]}
    )
    lexicon = Lexicon.of(find_layout(folder), language)
    return Schema({"garden": AppSchema(model, World("garden", STATE, {}), "Garden", lexicon, lexicon)})


@pytest.fixture(scope="session")
def schema(tmp_path_factory):
    return schema_in(tmp_path_factory.mktemp("garden"))


@pytest.fixture(scope="session")
def read(schema):
    return lambda text: read_program(text, Path("chore.py"), schema)
