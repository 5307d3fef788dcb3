import json

import pytest

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import read_model
from taskkit.program.codegen.spec import TaskSpec

SPEC = {
    "name": "SetDark",
    "apps": ["notes"],
    "parameters": {"dark": {"type": "bool", "default": True}},
    "templates": ["Set dark mode to {dark}"],
    "criteria": {"settings.dark": "{dark}"},
}


@pytest.mark.parametrize(
    ("change", "key", "message"),
    [
        ({"name": "set dark"}, "name", "cannot name a task"),
        ({"templates": ["Set it to {drak}"]}, "templates", "{drak} is not in `parameters`. Nearest: dark"),
        ({"templates": ["Set {dark.__class__}"]}, "Set {", "is no template"),
        ({"criteria": {"notes[id=1": 1}}, "notes[", "not closed"),
        ({"critera": {}}, "critera", "Nearest: criteria"),
        ({"capabilities": ["setings"]}, "setings", "Nearest: settings"),
        ({"start": {"notes[0].pinned": True}}, "notes[", "cannot be set"),
        ({"version": 2}, "version", "Upgrade taskkit"),
        ({"parameters": {"dark": {"type": "boolean"}}}, "boolean", "Nearest: bool"),
        (
            {"parameters": {"dark": {"type": "enum", "values": {"On": 1}, "default": "On"}}},
            "dark",
            "is none of",
        ),
        ({"criteria": {}}, "{", "has no goal"),
        ({"answer": ".title"}, "{", "`answer_fields` has 0"),
    ],
)
def test_a_mistake_names_its_line_and_what_to_write(tmp_path, change, key, message):
    file = tmp_path / "spec.json"
    text = json.dumps(SPEC | change, indent=1)
    file.write_text(text)
    with pytest.raises(TaskkitError) as raised:
        read_model(file, TaskSpec)
    assert message in str(raised.value)
    assert key in text.split("\n")[raised.value.line - 1]


def test_a_spec_as_people_save_it(tmp_path):
    file = tmp_path / "我的 spec.JSON"
    text = "\ufeff// mine\n" + json.dumps(SPEC, indent=1)[:-2] + ",\n}"
    file.write_bytes(text.replace("\n", "\r\n").encode())
    assert read_model(file, TaskSpec) == TaskSpec.model_validate(SPEC)
