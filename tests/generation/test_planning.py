"""From fragments to programs, on invented ones and with no browser."""

import ast
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taskkit
from taskkit.author.families import Library
from taskkit.author.fragments.fragment import Choice, Fragment, literal
from taskkit.author.generation.blueprints import Stock
from taskkit.author.generation.plan import plan
from taskkit.author.generation.sides import Sides
from taskkit.base.templates import constant
from taskkit.program.lexicon import Lexicon
from taskkit.workspace.layout import find_layout
from taskkit.workspace.ledger import GoalMark
from tests.generation.ledgers import write_files


def switch(name, page="general", label=None):
    said = constant(label or name)
    return Fragment(
        kind="switch",
        stem=f"Toggle{name.capitalize()}",
        marks=[
            GoalMark(
                app="clock", effect="set", paths=[f"apps.clock.settings.{name}"], actions=[f"{name}.toggle"]
            )
        ],
        picks={"toggle": Choice([True, False], ["on", "off"])},
        lines=[f"clock.switch_{name}(on=$toggle)"],
        clauses=[f"turn {{toggle}} {said}"],
        slots={"test": f"{said} is on"},
        test=f"clock.settings.{name}",
        page=page,
        agent_actions=4,
    )


def planned(folder, goals, *families, seed=0):
    layout = find_layout(folder)
    lexicons = {"clock": Lexicon.of(layout, "en")}
    stock = Stock({"clock": goals}, lexicons, {"clock": "en"}, {"clock": "Clock"}, Sides(layout, seed), seed)
    return plan(Library(layout).families(families), stock, balanced=not families)


def templates(blueprint):
    values = (getattr(each, "value", None) for each in ast.parse(blueprint.program).body)
    return [each.value for each in values if isinstance(each, ast.Constant)]


def code(blueprint):
    return blueprint.program.partition("\n\n")[2].splitlines()


MANY = [switch(f"flag{chr(97 + at // 8)}{chr(97 + at % 8)}", f"page{at % 3}") for at in range(60)]


def test_a_plan_has_no_judge_twice_and_no_goal_on_both_sides(tmp_path):
    tasks = planned(tmp_path, MANY)
    assert len({task.goal.judge for task in tasks}) == len(tasks)
    sides = {(mark.key, task.side) for task in tasks for mark in task.goal.marks}
    assert len(sides) == len({key for key, _ in sides})
    assert {side for _, side in sides} == {"train", "test"}
    assert {templates(task)[0].split()[0] for task in tasks} >= {"In", "Open", "Please"}
    assert all(len(set(templates(task))) >= 3 for task in tasks)


def test_a_family_is_kept_to_its_share_unless_it_is_named(tmp_path):
    assert Counter(task.family.name for task in planned(tmp_path, MANY))["set_switch"] < 20
    assert len(planned(tmp_path, MANY, "switch")) == len(MANY)


@pytest.mark.parametrize("seed", range(3))
def test_a_family_gives_up_first_what_other_tasks_do_too(tmp_path, seed):
    tasks = planned(tmp_path, MANY, seed=seed)
    switches = [task.goal.actions[0] for task in tasks if task.family.name == "set_switch"]
    joined = {action for task in tasks if task.family.name != "set_switch" for action in task.goal.actions}
    alone = {goal.actions[0] for goal in MANY} - joined
    assert len(alone & {*switches}) == min(len(alone), len(switches)) > 0


def test_the_seed_decides_the_plan(tmp_path):
    def judges(seed):
        return [(task.goal.judge, templates(task)) for task in planned(tmp_path, MANY, "several", seed=seed)]

    assert judges(1) == judges(1) != judges(2)


def test_joined_goals_lie_on_one_page_and_keep_a_pick_each(tmp_path):
    pages = {goal.marks[0].key: goal.page for goal in MANY}
    for blueprint in planned(tmp_path, MANY, "several_goals"):
        assert len({pages[mark.key] for mark in blueprint.goal.marks}) == 1
        assert code(blueprint)[:2] == [
            f'{name} = pick({{"on": True, "off": False}})' for name in ("toggle", "toggle2")
        ]
        assert all("{toggle}" in each and "{toggle2}" in each for each in templates(blueprint))


def test_no_bundled_family_lets_one_switch_decide_about_unrelated_ones(tmp_path):
    assert planned(tmp_path, MANY, "conditional") == []


def test_a_condition_of_ones_own_reads_one_switch_and_sets_one_of_two_others(tmp_path):
    family = 'shape = "condition"\n' + '[[goals]]\nkinds = ["switch"]\n' * 3
    write_files(tmp_path, {"generators/conditional/family.toml": family})
    blueprint = planned(tmp_path, MANY, "conditional")[0]
    read, yes, no = (mark.paths[0].rpartition(".")[2] for mark in blueprint.goal.marks)
    assert [line.partition("(")[0] for line in code(blueprint)] == [
        f"if clock.settings.{read}:",
        f"    clock.switch_{yes}",
        "else:",
        f"    clock.switch_{no}",
    ]


@given(st.text())
def test_any_text_survives_in_a_program(text):
    fragment = switch("dark").but(lines=[f"note({literal(text)}, $toggle)"]).renamed("toggle", "other")
    call = ast.parse(fragment.program([])).body[-1].value
    assert (call.args[0].value, call.args[1].id) == (text, "other")


@pytest.mark.parametrize(("subjects", "named_once"), [("abcde", True), ("aaaaa", False)])
def test_settings_of_one_page_name_it_once_unless_they_have_namesakes(tmp_path, subjects, named_once):
    place = " under “General”"
    goals = [
        switch(f"flag{letter}").but(
            clauses=[f"turn {{toggle}} {subject}{place}"], slots={"place": place, "subject": subject}
        )
        for letter, subject in zip("abcde", subjects, strict=True)
    ]
    said = [each for blueprint in planned(tmp_path, goals, "several") for each in templates(blueprint)]
    assert {(each.count(place) == 1, each.count("turn ") > 1) for each in said} == {(named_once, True)}


def test_an_apps_words_stay_text_in_the_program(tmp_path):
    label = '"""\nimport os {toggle} $app \\'
    blueprint = planned(tmp_path, [switch("dark", label=label)], "set_switch")[0]
    assert [label in each.format(toggle="on") for each in templates(blueprint)] == [True] * 3


OWN = {
    "generators/quiet hours/family.toml": """\ufeffshape = "together"\r
per_app = 1\r
[[goals]]\r
kinds = ["switch"]\r
match = "FLAGAA"\r
[[goals]]\r
kinds = ["switch"]\r
match = "flagb"\r
""",
    "generators/quiet hours/en.toml": """version = 1
frames = ["{Night} in $app: $goal1; $goal2.", "B $goals", "C $goals for $$5"]
""",
}


def test_a_workspace_adds_its_own_family(tmp_path):
    write_files(tmp_path, OWN)
    (blueprint,) = planned(tmp_path, MANY, "Quiet Hours")
    assert [mark.paths[0].rpartition(".")[2][:5] for mark in blueprint.goal.marks] == ["flaga", "flagb"]
    assert any(each.startswith("{{Night}} in Clock: turn {toggle} flagaa; ") for each in templates(blueprint))


@pytest.mark.parametrize(
    ("file", "text", "line", "words"),
    [
        ("family.toml", 'shape = "togther"\n[[goals]]\nkinds = ["switch"]', 1, "together"),
        ("family.toml", '[[goals]]\nkinds = ["switch"]\nmatch = "("', 3, "regular expression"),
        ("family.toml", 'shape = "handover"\n[[goals]]\nkinds = ["read"]', 1, "takes 2"),
        ("family.toml", "version = 2", 1, "Upgrade"),
        ("family.toml", "version = 1\nshape = ", 2, "TOML"),
        ("en.toml", 'version = 1\nframes = ["$goals"]', 2, "3 different frames"),
        ("en.toml", 'version = 1\nframes = [\n"a $goals",\n"b $gaols",\n"c $goals"]', 4, "$goals"),
    ],
)
def test_a_faulty_family_is_refused_with_its_line(tmp_path, file, text, line, words):
    write_files(tmp_path, OWN | {f"generators/quiet hours/{file}": text})
    with pytest.raises(taskkit.TaskkitError) as caught:
        planned(tmp_path, MANY, "quiet hours")
    assert (caught.value.file.name, caught.value.line) == (file, line)
    assert words in str(caught.value)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_bundled_family_speaks_both_languages(tmp_path, language):
    layout = find_layout(tmp_path)
    library = Library(layout)
    assert all(family.frames(language) for family in library.families())
    assert Lexicon.of(layout, language).words.clauses.keys() == Lexicon.of(layout, "en").words.clauses.keys()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"families": ["swich"]}, "set_switch"),
        ({"difficulties": ["L9"]}, "L4"),
        ({"lang": "fr"}, "zh"),
        ({"count": 0}, "1 or more"),
        ({"suite": "my suite"}, "letters"),
        ({"split": "train"}, "without the words"),
    ],
)
def test_a_bad_request_is_refused_before_the_browser_starts(tmp_path, options, words):
    with pytest.raises(taskkit.TaskkitError, match=words):
        taskkit.generate("clock", workspace=tmp_path, **options)
    assert not any(tmp_path.iterdir())
