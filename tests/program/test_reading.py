"""A mistake in a program gets its line and a remedy, and nothing in a program is ever run."""

import ast
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.base.errors import TaskkitError
from taskkit.program.expressions import text_of
from taskkit.program.reader import MAX_CHARACTERS, apps_named, parse_program, read_program
from taskkit.program.types import Types
from taskkit.program.words import Speaker
from tests.program.conftest import schema_in

NOTE = "garden.create_note(text=pick())\n"


@pytest.mark.parametrize(
    ("line", "message", "remedy"),
    [
        ("garden.delete_plants(pick())", "unknown operation of garden", "delete_plant"),
        ("ask(garden.plant.count())", "unknown list or value of garden", "plants"),
        ('ask(garden.plants.largest("heigth"))', "unknown field of plants", "height"),
        ('ask(garden.plants.biggest("height"))', "unknown method", "largest"),
        ('ask(garden.plants.largest("name"))', "a text has no order", "Rank by"),
        ("garden.delete_plant(pick(garden.rooms))", "is a record of garden.plants", "pick(garden.plants)"),
        ('garden.delete_plant("Fren")', "unknown record in plants", "Fern"),
        ("garden.delete_plant()", "needs `plant`", "delete_plant(plant: plants)"),
        ('garden.create_note("a", mod="Calm")', "unknown argument", "mood"),
        ('garden.create_note("a", mood="Sad")', "unknown option", "Calm, Busy"),
        ('garden.switch_thirsty(pick(), on="yes")', "a text stands where a switch belongs", "Give a switch"),
        ("ask(garden.water + today)", "has no meaning", "days(n)"),
        ("ask(garden.plants.first().plantedAt)", "too many ways", ".day"),
        ("ask(garden.plants.nth(0))", "begins at 1", "Write 1"),
        ("ask(1e999)", "too large", "below"),
        ("ask(wter)", "unknown name", "Nearest"),
        ("tall = garden.water", "nothing uses `tall`", "remove it"),
        ("garden.water", "has no effect", "ask(...)"),
        ("import os", "cannot hold `import os`", "programs.md"),
        ("ask([each for each in garden.plants])", "cannot hold", "programs.md"),
        ('ask(open("/etc/hostname"))', "unknown function", "Nearest"),
        ("ask(garden.water.__class__)", "a number has no", "no parts"),
        ("ask(pick(range(0, 10**9)))", "written out", "numbers"),
        ("ask(pick(range(0, 99999999)))", "1 to 1000 values", "other limits"),
        ("if garden.water > 9: ask(garden.water)", "outside any if", "Unindent"),
        ('"Write {txt} down"', "unknown name", "text"),
        ('"Write something down"', "does not say {text}", "Write {text}"),
        ('ask(pick(garden.plants, amog=["Fern"]).height)', "unknown argument of pick", "among"),
        ('ask(pick(garden.plants, by="nmae").height)', "unknown field of plants", "name"),
        ("vary(garden.water)", "does not say what to draw", "range(...)"),
        ("vary(today, range(1, 9))", "takes a value of the state", "vary("),
        ('scatter(garden.plants, height="Big")', "is no text", "names"),
        ('scatter(garden.plants, name="Big", count=range(1, 99))', "1 to 12 copies", "range(2, 7)"),
        ('garden.look({"id": "a", "params": {"b": "{plnt.id}"}})', "unknown name", "no name here"),
        ('garden.look({"tag": "a"})', "a step is malformed", "tap(words)"),
        ('garden.look("a", end="/a")', "no words for the page", "Write the instruction"),
        ('garden.create_note("a", via=["b"])', "chooses no record", "Leave `via` out"),
        ('garden.delete_plant("Fern", via=garden.water)', "written out", "programs.md"),
        ("ask(", "not valid Python", "syntax"),
    ],
)
def test_a_mistake(read, line, message, remedy):
    with pytest.raises(TaskkitError) as raised:
        read(f"# A chore\n{NOTE}{line}\n")
    assert (raised.value.file, raised.value.line) == (Path("chore.py"), 3)
    assert message in raised.value.message
    assert remedy in raised.value.remedy


def test_a_case_in_which_doing_nothing_is_right_is_refused(read):
    with pytest.raises(TaskkitError, match="an idle agent would pass"):
        read(f"if garden.water > 100:\n    {NOTE}")


def test_a_loop_cannot_go_over_what_earlier_goals_change(read):
    with pytest.raises(TaskkitError, match="cannot depend on what earlier goals change"):
        read(
            "garden.delete_plant(pick())\nfor plant in garden.plants:\n    garden.switch_thirsty(plant, True)"
        )


@pytest.mark.parametrize("text", ["#" * (MAX_CHARACTERS + 1), f"ask({'-' * 60}1)"], ids=["long", "deep"])
def test_limits(read, text):
    with pytest.raises(TaskkitError, match=r"the limit is|nests deeper"):
        read(text)


def test_an_unknown_app_is_named_before_anything_is_learnt():
    with pytest.raises(TaskkitError, match="Nearest: garden") as raised:
        apps_named(parse_program("\nask(gardn.water)", Path("a.py")), ["garden", "shop"], Path("a.py"))
    assert raised.value.line == 2


ATOMS = st.sampled_from([
    "garden.plants", "garden.water", "garden.rooms", "today", "now", "3", "-1.5", '"Fern"', '"07:30"', "True",
    "pick(1, 2)", "pick(garden.plants)", "days(2)", "garden", "x", "[]", "None", '"height"',
])  # fmt: skip
FORMS = [
    "({0}).where(height=above({1}))", "({0}).where(name={1})", "({0}).where(lambda x: {1})", "({0}).sum({1})",
    "({0}).largest({1})", "({0}).top({1}, 'height')", "({0}).count()", "({0}).first()", "({0}).name",
    "({0}).room", "({0}).plantedAt.day", "({0})[{1}]", "({0}) + ({1})", "({0}) < ({1})", "({0}) == ({1})",
    "({0}) in ({1})", "({0}) if ({1}) else ({0})", "[{0}, {1}]", "mentions({0}, {1})", "pick({0})",
    "abs({0})", "not ({0})", "({0}).each(lambda x: {1})", "({0}).distinct()",
]  # fmt: skip
EXPRESSIONS = st.recursive(
    ATOMS, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=5
)


@given(EXPRESSIONS, st.sampled_from(["ask({})", "garden.create_note({})", "garden.delete_plant({})"]))
def test_any_expression_is_put_into_words_or_refused_with_its_line(read, schema, expression, line):
    try:
        program = read(line.format(expression))
    except TaskkitError as error:
        assert (error.line, bool(error.remedy)) == (1, True)
    else:
        assert Speaker(program, Types(schema, program)).instructions()


@given(st.text(max_size=12), st.text(max_size=12))
def test_text_stays_text_in_the_class(before, after):
    code = text_of([before, ["plant['name']"], after])
    assert (
        eval(compile(ast.parse(code, mode="eval"), "", "eval"), {"plant": {"name": "Ivy"}})
        == f"{before}Ivy{after}"
    )


@pytest.mark.parametrize(
    ("language", "instruction"),
    [
        (
            "en",
            "In Garden, delete the plant with the highest height among those whose name contains “{name}”.",
        ),
        ("zh", "在Garden里，删除名称包含“{name}”的记录中height最高的记录"),
    ],
)
def test_the_derived_instruction(tmp_path, language, instruction):
    schema = schema_in(tmp_path, language)
    text = 'garden.delete_plant(garden.plants.where(name=containing(pick("a", "e"))).largest("height"))'
    program = read_program(text, Path("a.py"), schema)
    assert Speaker(program, Types(schema, program)).instructions()[0] == instruction


def test_a_record_is_described_again_once_another_of_its_kind_is_made(read, schema):
    program = read("old = garden.notes.last()\ngarden.create_note(mentions(old.text))\nask(old.text)")
    assert "that note" not in Speaker(program, Types(schema, program)).instructions()[0]
