"""The judge and the start state of a program, on data alone."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest

from taskkit.appmodel.world import World
from taskkit.base.errors import TaskkitError
from taskkit.program.findings import Findings, NewRecord
from taskkit.program.mutants import wrong_programs
from taskkit.program.pick_values import Drawer
from taskkit.program.reader import read_program
from taskkit.program.schema import Schema
from taskkit.program.task_class import TaskClass
from taskkit.program.types import Types
from taskkit.runtime.start import fair_start
from taskkit.sdk import make_judge_input
from tests.program.conftest import STATE


@pytest.fixture
def build(read, schema):
    def class_of(text):
        program = read(text)
        program = replace(program, templates=program.templates or ("Do it.",))
        made = {
            each.site: NewRecord(STATE["apps"]["garden"]["notes"][0])
            for each in program.calls("goal", "given")
        }
        written = TaskClass(program, Types(schema, program), Findings(new_records=made))
        return replace(
            written, findings=replace(written.findings, draws=Drawer(written, STATE).draws())
        ).loaded()

    return class_of


def succeeds(task, *, notes=(), gone=(), thirsty=(), before=STATE):
    after = deepcopy(before)
    garden = after["apps"]["garden"]
    garden["notes"] += [{"id": f"new{at}", "mood": "calm", **each} for at, each in enumerate(notes)]
    garden["plants"] = [each for each in garden["plants"] if each["name"] not in gone]
    for plant in (each for each in garden["plants"] if each["name"] in thirsty):
        plant["thirsty"] = not plant["thirsty"]
    result = task.evaluate(make_judge_input(before, after))
    assert result.judge_error is None
    return result.success


def test_scattered_copies_are_counted_and_their_number_is_drawn(build):
    task_class = build("""word = pick("Garden", "Rowing")
scatter(garden.plants, name=word, count=range(2, 5), like=["p2"])
ask(garden.plants.where(name=containing(word)).count())""")
    counts = set()
    for seed in range(12):
        task = task_class(_seed=seed, word="Rowing")
        state = fair_start(task, STATE).state
        copies = [each for each in state["apps"]["garden"]["plants"] if "Rowing" in each["name"]]
        assert {each["height"] for each in copies} == {58}
        assert task.get_expected_response(make_judge_input(state, state)) == [str(len(copies))]
        counts.add(len(copies))
    assert counts == {2, 3, 4}


def test_a_look_alike_has_another_value_than_the_record_that_is_asked_for(build):
    task_class = build("plant = pick(garden.plants)\nvary(plant.height, range(100, 900))\nask(plant.height)")
    plants = fair_start(task_class(_seed=1, plant="Ivy"), STATE).state["apps"]["garden"]["plants"]
    twin, own = (each["height"] for each in plants if each["name"].startswith("Ivy"))
    assert twin != own
    assert {twin, own} <= {*range(100, 900)}


@pytest.mark.parametrize(
    ("value", "answer"),
    [
        ("garden.plants.count()", "6"),
        ('garden.plants.where(thirsty=True).sum("height")', "132"),
        ('garden.plants.where(height=between(16, 31)).largest("height")', "Fern"),
        ('garden.plants.smallest("plantedAt").name', "Aloe"),
        ('garden.plants.top(2, "height").last().room.name', "Attic"),
        ("garden.plants.first(2)", ["Fern", "Ivy"]),
        ("garden.plants.nth(-2).height * 2 - garden.water / 7", "24"),
        ("garden.plants.where(plantedAt=after(today - days(7))).count()", "2"),
        ("garden.plants.where(plantedAt=today.month).count()", "3"),
        ('garden.plants.where(name="Moss").one().plantedAt.day + days(1)', "2026-03-10"),
        ("(now - garden.plants.first().plantedAt).hours", "48"),
        ("now.time - minutes(45)", "09:45"),
        ('garden.rooms.largest(lambda room: garden.plants.where(room=room).sum("height"))', "Attic"),
        ('"Ivy" in garden.plants.name and not garden.water > 200', "Yes"),
        ('"dry" if garden.plants.where(thirsty=True).any() else "wet"', "dry"),
    ],
)
def test_what_an_expression_gives(build, value, answer):
    assert build(f"ask({value})")().get_expected_response(make_judge_input(STATE, STATE)) == [answer]


TELL = """
"Note down the name and the height of the tallest of my 6 plants."
plant = garden.plants.largest("height")
garden.create_note(mentions(plant, plant.height))
"""


@pytest.mark.parametrize(
    ("notes", "passes"),
    [
        ([{"text": "Palm, 97"}], True),
        ([{"text": "Of the 6 plants, the palm is tallest at 97.0 cm."}], True),
        ([{"text": "Palm 97", "mood": "busy"}], True),
        ([], False),
        ([{"text": "Palm"}], False),
        ([{"text": "Palm, 970"}], False),
        ([{"text": "Palm 97 or 98"}], False),
        ([{"text": "Palm is 97. Or was it 95?"}], False),
        ([{"text": "Palm 97, Ivy 58"}], False),
        ([{"text": "Not Palm, 97"}], False),
        ([{"text": "Palm 97"}, {"text": "Palm 97"}], False),
        ([{"text": "Palm 97"}, {"text": "Ivy 58"}], False),
    ],
)
def test_a_text_gives_each_value_and_no_rival(build, notes, passes):
    assert succeeds(build(TELL)(), notes=notes) is passes


@pytest.mark.parametrize(
    ("text", "passes"), [("Gym", True), ("Gym ", True), ("gym", False), ("Gym day", False)]
)
def test_a_dictated_text_is_exact_but_for_spaces(build, text, passes):
    assert succeeds(build('garden.create_note("Gym")')(), notes=[{"text": text}]) is passes


@pytest.mark.parametrize(
    ("gone", "passes"), [({"Ivy", "Palm"}, True), ({"Palm"}, False), ({"Ivy", "Palm", "Fern"}, False)]
)
def test_a_loop_takes_every_match_and_no_other(build, gone, passes):
    task = build("for plant in garden.plants.where(height=above(50)):\n    garden.delete_plant(plant)")()
    assert succeeds(task, gone=gone) is passes


BRANCH = """
if garden.water > 130:
    garden.switch_thirsty("Fern", on=False)
else:
    garden.create_note("Fill the tank")
"""


def test_a_case_that_uses_its_own_result_fails_without_it(build):
    program = BRANCH.replace(
        'garden.create_note("Fill the tank")',
        'note = garden.create_note("Fill the tank")\n    garden.create_note(mentions(note.id))',
    )
    task = build(program)(_seed=0, holds=False)
    assert not succeeds(task, before=fair_start(task, STATE).state)


def test_only_the_case_that_holds_passes(build):
    task, note = build(BRANCH)(), [{"text": "Fill the tank"}]
    assert succeeds(task, thirsty={"Fern"})
    assert not succeeds(task, notes=note)
    assert not succeeds(task, thirsty={"Fern"}, notes=note)


@pytest.mark.parametrize("holds", [True, False])
def test_each_case_is_drawn(build, holds):
    starts = [fair_start(build(BRANCH)(_seed=seed, holds=holds), STATE).state for seed in range(6)]
    amounts = {each["apps"]["garden"]["water"] for each in starts}
    assert {each > 130 for each in amounts} == {holds}
    assert len(amounts) > 3


def test_a_start_has_no_tie_and_a_decoy_and_differs_by_seed(build):
    task = build('garden.delete_plant(garden.plants.where(thirsty=True).largest("height"))')
    winners = set()
    for seed in range(20):
        plants = fair_start(task(_seed=seed), STATE).state["apps"]["garden"]["plants"]
        first, second, *_ = sorted((p for p in plants if p["thirsty"]), key=lambda p: -p["height"])
        assert second["height"] < first["height"] < max(each["height"] for each in plants)
        winners.add(first["name"])
    assert len(winners) > 3
    assert fair_start(task(_seed=1), STATE).patch == fair_start(task(_seed=1), STATE).patch


def test_a_picked_record_gets_a_namesake_and_starts_unmet(build):
    task = build("garden.switch_thirsty(pick(), on=pick())")(_seed=0, plant="Fern", on=True)
    plants = {each["name"]: each for each in fair_start(task, STATE).state["apps"]["garden"]["plants"]}
    assert plants["Fern"]["thirsty"] is False
    (namesake,) = (each for name, each in plants.items() if "Fern" in name and name != "Fern")
    assert namesake["id"] != plants["Fern"]["id"]


def test_a_given_record_is_there_to_act_on(build):
    task = build('note = given(garden.create_note("Repot", mood="Busy"))\nask(note.mood)')(_seed=0)
    state = fair_start(task, STATE).state
    assert task.get_expected_response(make_judge_input(state, state)) == ["Busy"]


def test_a_pick_that_only_fills_the_start_need_not_be_said(build):
    assert build('"How many notes?"\ngiven(garden.create_note(pick("a", "b")))\nask(garden.notes.count())')
    with pytest.raises(TaskkitError, match="does not say"):
        build('"What mood?"\nnote = given(garden.create_note(pick("a", "b"), mood="Busy"))\nask(note.mood)')


def test_a_case_is_drawn_together_with_the_pick_that_decides_it(build):
    task = build(BRANCH.replace("garden.water > 130", "pick(1, 2, 3) > 2"))
    drawn = [task(_seed=seed).sampler.draw(STATE, None) for seed in range(20)]
    assert {(each["value"], each["holds"]) for each in drawn} == {(1, False), (2, False), (3, True)}


def test_two_picks_from_one_list_differ(build):
    task = build("garden.delete_plant(pick())\ngarden.switch_thirsty(pick(), on=True)")
    drawn = [task(_seed=seed).sampler.draw(STATE, None) for seed in range(30)]
    assert all(each["plant"] != each["plant2"] for each in drawn)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BRANCH.replace("130", "9000"), "never true"),
        ('garden.delete_plant(garden.plants.where(name="Oak").one())', "no start state"),
    ],
)
def test_a_program_that_cannot_start_says_why(build, text, message):
    with pytest.raises(TaskkitError, match=message):
        build(text)


def test_each_operator_has_a_wrong_program(read):
    plants = 'garden.plants.where(thirsty=True).top(2, "height")'
    text = f"for plant in {plants}:\n    garden.delete_plant(plant)\n{BRANCH}"
    assert {each.what for each in wrong_programs(read(text))} == {
        "skips one item",
        "ranks the other way round",
        "ignores a condition",
        "takes the other case",
        "does what both cases call for",
    }


def test_the_users_own_record_is_left_out_of_a_list_that_is_ranked(schema):
    (app,) = schema.apps.values()
    state = deepcopy(STATE)
    state["apps"]["garden"]["user"] = {"name": "Palm"}
    own = Schema({"garden": replace(app, pristine=World("garden", state, {}))})
    program = read_program('"Which?"\nask(garden.plants.largest("height"))', Path("own.task"), own)
    task = TaskClass(program, Types(own, program), Findings()).loaded()
    for seed in range(5):
        plants = fair_start(task(_seed=seed), state).state["apps"]["garden"]["plants"]
        assert plants and "Palm" not in [each["name"] for each in plants]


def test_the_user_is_left_out_of_a_short_list_that_is_counted(schema):
    (app,) = schema.apps.values()
    state = deepcopy(STATE)
    state["apps"]["garden"] |= {"user": {"name": "Ivy"}, "plants": state["apps"]["garden"]["plants"][:3]}
    own = Schema({"garden": replace(app, pristine=World("garden", state, {}))})
    program = read_program('"Count."\nask(garden.plants.where(height=above(1)).count())', Path("a.task"), own)
    task = TaskClass(program, Types(own, program), Findings()).loaded()(_seed=0)
    assert [each["name"] for each in fair_start(task, state).state["apps"]["garden"]["plants"]] == [
        "Fern",
        "Moss",
    ]


def test_a_record_that_stands_in_two_lists_has_one_value(schema):
    (app,) = schema.apps.values()
    state = deepcopy(STATE)
    state["apps"]["garden"]["favourites"] = deepcopy(state["apps"]["garden"]["plants"][1:3])
    own = Schema({"garden": replace(app, pristine=World("garden", state, {}))})
    program = read_program('"Add up."\nask(garden.plants.sum("height"))', Path("a.task"), own)
    task = TaskClass(program, Types(own, program), Findings()).loaded()(_seed=3)
    garden = fair_start(task, state).state["apps"]["garden"]
    assert garden["favourites"] == [each for each in garden["plants"] if each["id"] in ("p2", "p3")]
    assert garden["favourites"] != state["apps"]["garden"]["favourites"]
