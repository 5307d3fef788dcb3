"""Patterns, on an invented app and with no browser."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit import TaskkitError
from taskkit.appmodel.format import Shown, View
from taskkit.appmodel.world import World
from taskkit.author.families import Library
from taskkit.author.generation.blueprints import Stock
from taskkit.author.generation.plan import plan
from taskkit.author.generation.sides import Sides
from taskkit.author.patterns.format import Part
from taskkit.author.patterns.offer import IT, filled
from taskkit.author.patterns.operations import is_a_service
from taskkit.author.patterns.topics import topics_of
from taskkit.program.operators import level_of, operators_of
from taskkit.program.reader import read_program
from taskkit.program.schema import Schema
from taskkit.workspace.layout import find_layout
from tests.generation.ledgers import write_files
from tests.program.conftest import schema_in


def garden(folder, language="en"):
    """One page shows each plant's name and height."""
    (app,) = schema_in(folder, language).apps.values()
    shows = [Shown(path=f"apps.garden.plants[*].{key}") for key in ("name", "height")]
    shows[1].label = "Height"
    model = app.model.but(
        collections=[*app.collections.values()], views=[View(name="all", screen="/", shows=shows)]
    )
    return replace(app, model=model)


def planned(folder, *families, language="en"):
    layout, app = find_layout(folder), garden(folder, language)
    schema = Schema({"garden": app})
    stock = Stock(
        {app.id: []},
        {app.id: app.lexicon},
        {app.id: language},
        {app.id: app.name},
        Sides(layout, 0),
        0,
        {app.id: app},
    )
    return schema, plan(Library(layout).families(families), stock, balanced=False)


def test_every_program_of_a_pattern_can_be_read_and_has_its_own_judge(tmp_path):
    schema, tasks = planned(tmp_path)
    operators = [operators_of(read_program(each.program, Path("own.task"), schema)) for each in tasks]
    assert len({each.goal.judge for each in tasks}) == len(tasks) > 5
    assert {"filter", "superlative", "count", "ask"} <= {name for own in operators for name in own}


def test_a_pronoun_stands_before_the_particle_of_its_verb(tmp_path):
    patterns = Library(find_layout(tmp_path)).patterns
    assert patterns.in_good_grammar("find it, and turn off it", "en") == "find it, and turn it off"
    assert patterns.in_good_grammar("turn off its light", "en") == "turn off its light"


def test_a_list_offers_only_the_numbers_that_a_page_shows(tmp_path):
    topics = topics_of(garden(tmp_path), Library(find_layout(tmp_path)).patterns, "en", Random(0))
    assert [each.slots["measure"] for own in topics for each in own.offers["measure"]] == [f"{IT}.height"]


OWN = """shape = "pattern"
patterns = [["scope", "mean", "question"]]

[[parts]]
role = "mean"
name = "Mean"
needs = ["whole", "measure"]
lines = []
values = { "Mean" = "round(chosen.sum(lambda one: $measure(one)) / chosen.count(), 1)" }
en = { clause = ["work out the mean $measure_say of the $nouns, to one decimal"], told = ["it"] }
"""
FRAMES = 'version = 1\nframes = ["$Goals.", "Please $goals.", "Now $goals."]\n'


def test_a_family_brings_its_own_parts(tmp_path):
    write_files(tmp_path, {"generators/means/family.toml": OWN, "generators/means/en.toml": FRAMES})
    schema, (task,) = planned(tmp_path, "means")
    program = read_program(task.program, Path("own.task"), schema)
    assert all("the mean height of the plants" in each for each in program.templates)
    assert operators_of(program) == ["ask", "count", "arithmetic", "sum"]


def test_an_unknown_slot_is_an_error_of_the_familys_file(tmp_path):
    files = {
        "generators/means/family.toml": OWN.replace("$nouns", "$nounz"),
        "generators/means/en.toml": FRAMES,
    }
    write_files(tmp_path, files)
    with pytest.raises(TaskkitError, match=r"(?s)means.family\.toml.*\$nounz.*\$nouns"):
        planned(tmp_path, "means")


STATED = """[[lists]]
name = "Indoor"
like = "apps.garden.plants"
lines = ["room = pick(garden.rooms)", 'garden.look(tap(room.name))']
all = "garden.plants.where(room=room)"
shows = ["name", "height"]
traits = ["many"]
en = { noun = "plant", nouns = "plants in the {room}", why = ["I am repotting."] }
"""


def test_a_stated_list_is_a_topic_with_its_own_lines_and_reason(tmp_path):
    write_files(tmp_path, {"generators/lists/garden.toml": STATED})
    schema, tasks = planned(tmp_path, "compute_then_ask")
    stated = [each.program for each in tasks if each.goal.stem.startswith("Indoor")]
    assert stated
    for program in (read_program(each, Path("own.task"), schema) for each in stated):
        assert program.calls("visit") and all("in the {room}" in each for each in program.templates)
        assert any(each.startswith("I am repotting. ") for each in program.templates)


def test_a_stated_list_that_the_app_lacks_is_an_error_at_its_line(tmp_path):
    write_files(tmp_path, {"generators/lists/garden.toml": STATED.replace('garden.plants"', 'garden.trees"')})
    with pytest.raises(TaskkitError, match=r"(?s)garden\.toml:3.*apps\.garden\.trees"):
        planned(tmp_path, "select_then_ask")


def test_a_part_can_be_ruled_out_by_two_traits_together():
    part = Part(role="scope", name="", lines=[], unless=["people+applause", "low"])
    traits = [{"people"}, {"applause"}, {"people", "applause"}, {"low"}]
    assert [part.goes_with(frozenset(each)) for each in traits] == [True, True, False, False]


def test_a_hotline_is_nobody_to_tell():
    assert is_a_service({"name": "Carrier", "phones": [{"number": "10010"}]})
    assert not is_a_service({"name": "Noor", "steps": 10010, "phones": [{"number": "+86 13900138001"}]})


@given(st.text().filter(lambda text: IT not in text))
def test_what_a_slot_holds_is_never_read_as_a_slot(text):
    assert filled("$a $b(x) $$", {"a": text, "b": IT + text}) == f"{text} x{text} $"


def test_length_alone_does_not_make_the_highest_level():
    assert [level_of(30, operators) for operators in (1, 3, 4)] == ["L3", "L3", "L4"]


@pytest.mark.parametrize(
    ("language", "stiff", "natural"),
    [
        ("en", "Find the cheapest one among the items.", "Find the cheapest of the items."),
        ("en", "Take “Tea” under “Cart” out of my cart.", "Take “Tea” out of my cart."),
        ("en", "Delete “Tea” under “Cart”.", "Delete “Tea” under “Cart”."),
        (
            "en",
            "Add one with “A” as the label, choosing “Daily”.",
            "Add one with “A” as the label and the option “Daily”.",
        ),
        ("zh", "删除「已下载的歌曲」里的已下载歌曲“A”", "删除「已下载的歌曲」里的歌曲“A”"),
    ],
)
def test_words_that_meet_are_put_into_good_grammar(tmp_path, language, stiff, natural):
    assert Library(find_layout(tmp_path)).patterns.in_good_grammar(stiff, language) == natural


def test_amounts_that_are_stored_as_text_are_parted_by_their_sign(tmp_path):
    app, amounts = garden(tmp_path), ["-12.5", "40", "-3", "7", "-90", "15"]
    plants = [
        each | {"amount": own}
        for each, own in zip(app.samples("apps.garden.plants[*]"), amounts, strict=True)
    ]
    views = [View(name="all", screen="/", shows=[Shown(path="apps.garden.plants[*].amount")])]
    world = World("garden", app.world.state | {"apps": {"garden": {"plants": plants}}}, {})
    own = replace(app, model=app.model.but(views=views), pristine=world)
    topics = topics_of(own, Library(find_layout(tmp_path)).patterns, "en", Random(0))
    assert [each.whole.name for each in topics] == ["Expense", "Income"]


def test_an_empty_slot_takes_its_argument_with_it():
    assert filled("$look_at(first)", {"look_at": ""}) == ""
