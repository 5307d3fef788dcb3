import json
from contextlib import suppress
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, field_validator

from taskkit.base.errors import TaskkitError
from taskkit.base.jsonfile import MAX_NESTING, read_json, read_model
from tests.nav.samples import write

TRICKY_TEXT = st.text('a"\\/*,[]{}\n 字')
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | TRICKY_TEXT,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TRICKY_TEXT, inner, max_size=4),
    max_leaves=15,
)


class Pot(BaseModel):
    model_config = ConfigDict(extra="forbid")
    material: Literal["clay", "plastic"]
    litres: int = 1

    @field_validator("litres")
    @classmethod
    def _odd(cls, litres):
        if litres % 2 == 0:
            raise ValueError("pots come in odd sizes")
        return litres


class Shelf(BaseModel):
    version: Literal[1] = 1
    pots: list[Pot] | None = None


def untidy(value):
    if isinstance(value, list):
        return '[ // a list, " ]\n' + "".join(f"{untidy(item)}, /* ] */" for item in value) + "]"
    if isinstance(value, dict):
        return "{" + "".join(f"{json.dumps(key)} /**/ : {untidy(v)},\n" for key, v in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


@given(VALUES)
def test_comments_and_trailing_commas_change_nothing(tmp_path_factory, value):
    assert read_json(write(tmp_path_factory.getbasetemp() / "untidy.json", untidy(value))) == value


@given(st.lists(st.sampled_from([*'[]{},:"1 \n\\', '"a"', "/*", "*/", "//", "NaN"])).map("".join))
def test_any_text_is_read_as_json_does_or_refused(tmp_path_factory, text):
    with suppress(TaskkitError):
        value = read_json(write(tmp_path_factory.getbasetemp() / "any.json", text))
        with suppress(json.JSONDecodeError):
            assert value == json.loads(text)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ('{"a": {"b": 1,\n"c": [{"b": 2}],\n"b": 3}}', 3, "'b' appears twice"),
        ('/* one\ntwo */ {"a": 1\n"b": 2}', 3, "not valid JSON"),
        ("[\n,]", 2, "not valid JSON"),
        ("[1,\nNaN]", 2, "NaN is not a number"),
        ("[NaN1]", 1, "is not a number"),
        ("[1,\n1e999]", 2, "1e999 is not a number"),
        ("[" + "9" * 5000 + "]", 1, "is not a number"),
        ("[1]\n/* open", 2, "never ends"),
        ("// nothing", 1, "empty"),
        ("[" * 100_000, 1, f"limit of {MAX_NESTING}"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_json_names_its_line(tmp_path, text, line, message):
    with pytest.raises(TaskkitError, match=message) as caught:
        read_json(write(tmp_path / "bad.json", text))
    assert (caught.value.file, caught.value.line) == (tmp_path / "bad.json", line)


@pytest.mark.parametrize(
    ("pot", "line", "message"),
    [
        ({"litres": 3, "materail": "clay"}, 8, r"pots\[1\].materail: unknown key\n  Nearest: material"),
        ({"material": "caly"}, 7, "Nearest: clay"),
        ({"material": "clay", "litres": "3"}, 8, "Write a whole number"),
        ({"litres": 3}, 6, "'material' is missing"),
        ({"material": "clay", "litres": 2}, 8, "odd sizes"),
    ],
)
def test_a_value_that_the_model_refuses_names_its_line(tmp_path, pot, line, message):
    with pytest.raises(TaskkitError, match=message) as caught:
        read_model(write(tmp_path / "shelf.json", {"pots": [{"material": "clay"}, pot]}), Shelf)
    assert caught.value.line == line


def test_a_newer_version_is_named_before_any_other_fault(tmp_path):
    with pytest.raises(TaskkitError, match=r"version 2.*up to version 1\n  Upgrade"):
        read_model(write(tmp_path / "shelf.json", {"pots": 3, "version": 2}), Shelf)
