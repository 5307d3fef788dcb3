"""From goals to classes, on invented goals and with no browser."""

import ast
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taskkit
from taskkit.base.templates import constant
from taskkit.generation.composing.choosing import Stock
from taskkit.generation.composing.joining import steps_between
from taskkit.generation.composing.planning import plan
from taskkit.generation.declarations import Declarations
from taskkit.generation.families import Library
from taskkit.generation.goal import Goal, Route, Variable, call, substituted
from taskkit.generation.sides import Sides
from taskkit.generation.writing import write_class
from taskkit.program.lexicon import Lexicon
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import find_layout
from taskkit.workspace.ledger import GoalMark
from tests.generation.ledgers import write_files

BACK = "system.back"


def switch(name, page="general", label=None):
    path = f"apps.clock.settings.{name}"
    said = constant(label or name)
    return Goal(
        kind="switch",
        stem=f"Toggle{name.capitalize()}",
        doc=f"{said} is as requested",
        marks=[GoalMark(app="clock", effect="set", paths=[path], actions=[f"{name}.toggle"])],
        capabilities=["settings"],
        variables=[Variable(rows=[{"toggle": True}, {"toggle": False}], labels=["on", "off"])],
        setup=[call("set_other", path, "{toggle}")],
        checks=[call("value", path, "{toggle}")],
        allowed=[path],
        steps=["tab.settings", f"{page}.open", f"{name}.toggle"],
        clauses=[f"turn {{toggle}} {said}"],
        slots={"is_on": f"{said} is on"},
        route=Route(
            pages=["/", "/settings", f"/{page}", f"/{page}"], costs=[1, 1, 2], retreat=[(BACK, "/settings")]
        ),
    )


def planned(folder, goals, *families, seed=0):
    layout = find_layout(folder)
    library = Library(layout)
    lexicons = {"clock": Lexicon.of(layout, "en")}
    stock = Stock(
        {"clock": goals},
        lexicons,
        {"clock": "en"},
        {"clock": "Clock"},
        Sides(layout, seed),
        Declarations([]),
        seed,
    )
    return plan(library.families(families), stock, balanced=not families)


def source_of(folder, blueprint):
    dialect = conventions_of(find_layout(folder)).dialect("demo", [])
    return write_class(blueprint, "Demo", 5, dialect, folder / "Demo.py")


MANY = [switch(f"flag{chr(97 + at // 8)}{chr(97 + at % 8)}", f"page{at % 3}") for at in range(60)]


def test_the_way_between_two_goals_goes_back_no_further_than_it_must():
    same_page = steps_between(switch("one"), switch("two"))
    assert (same_page.back, same_page.skipped) == ([], 2)
    other_page = steps_between(switch("one"), switch("two", "privacy"))
    assert (other_page.back, other_page.skipped) == ([BACK], 1)
    elsewhere = switch("two").but(steps=["tab.world"], route=Route(pages=["/", "/world"]))
    assert steps_between(switch("one"), elsewhere) is None


def test_a_plan_has_no_judge_twice_and_no_goal_on_both_sides(tmp_path):
    tasks = planned(tmp_path, MANY)
    assert len({task.goal.judge for task in tasks}) == len(tasks)
    sides = {(mark.key, task.side) for task in tasks for mark in task.goal.marks}
    assert len(sides) == len({key for key, _ in sides})
    assert {side for _, side in sides} == {"train", "test"}
    assert {task.templates[0].split()[0] for task in tasks} >= {"In", "Open", "Please"}
    assert all(len(set(task.templates)) >= 3 for task in tasks)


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
        return [(task.goal.judge, task.templates) for task in planned(tmp_path, MANY, "several", seed=seed)]

    assert judges(1) == judges(1) != judges(2)


def test_joined_goals_keep_a_parameter_and_a_check_each(tmp_path):
    goal = planned(tmp_path, MANY, "several_goals")[0].goal
    assert goal.parameters[:2] == ["toggle", "toggle_2"]
    assert [check.args[1] for check in goal.checks] == [f"{{{name}}}" for name in goal.parameters]
    assert goal.agent_actions == sum(2 if step.endswith(".toggle") else 1 for step in goal.steps)


def test_a_condition_takes_one_branch_and_allows_only_its_changes(tmp_path):
    blueprint = planned(tmp_path, MANY, "conditional")[0]
    yes, no = blueprint.goal.legs
    assert (yes.values, no.values) == ([True], [False])
    assert set(yes.allowed).isdisjoint(no.allowed)
    assert "checks.either(" in source_of(tmp_path, blueprint)


def test_steps_that_the_declaration_lacks_go_into_a_solution_method(tmp_path):
    declarations = Declarations([find_layout(tmp_path).app("clock")])
    assert declarations.bear_out(switch("one").but(steps=["tab.settings", "settings.use24Hours.toggle"]))
    assert not declarations.bear_out(switch("one").but(steps=["settings.use24Hours.toggle"]))
    source = source_of(tmp_path, replace(planned(tmp_path, MANY, "switch")[0], has_paths=False))
    assert "def solution" in source
    assert "optimal_paths" not in source


@given(st.text())
def test_any_text_survives_as_a_constant(text):
    assert substituted(substituted(constant(text), {"toggle": "x"}), {"toggle": "y"}, finally_=True) == text


@pytest.mark.parametrize(("subjects", "named_once"), [("abcde", True), ("aaaaa", False)])
def test_settings_of_one_page_name_it_once_unless_they_have_namesakes(tmp_path, subjects, named_once):
    place = " under “General”"
    goals = [
        switch(f"flag{letter}").but(
            clauses=[f"turn {{toggle}} {subject}{place}"], slots={"place": place, "subject": subject}
        )
        for letter, subject in zip("abcde", subjects, strict=True)
    ]
    templates = [each for blueprint in planned(tmp_path, goals, "several") for each in blueprint.templates]
    assert {(each.count(place) == 1, each.count("turn ") > 1) for each in templates} == {(named_once, True)}


def test_an_apps_words_stay_text_in_the_class(tmp_path):
    label = '"""\nimport os {toggle} $app \\'
    blueprint = planned(tmp_path, [switch("dark", label=label)], "set_switch")[0]
    (definition,) = [
        node for node in ast.parse(source_of(tmp_path, blueprint)).body if isinstance(node, ast.ClassDef)
    ]
    templates = ast.literal_eval(definition.body[1].value)
    assert all(label in template.format(toggle="on") for template in templates)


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
    "generators/quiet hours/task.py.in": 'class Task:\n    composition = "deep_dive"\n    note = "mine"\n',
}


def test_a_workspace_adds_its_own_family(tmp_path):
    write_files(tmp_path, OWN)
    (blueprint,) = planned(tmp_path, MANY, "Quiet Hours")
    assert [mark.paths[0].rpartition(".")[2][:5] for mark in blueprint.goal.marks] == ["flaga", "flagb"]
    assert any(each.startswith("{{Night}} in Clock: turn {toggle} flagaa; ") for each in blueprint.templates)
    source = source_of(tmp_path, replace(blueprint, templates=["x"]))
    assert 'composition = "deep_dive"' in source
    assert 'note = "mine"' in source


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
    assert all(family.frames(language) and family.code_template for family in library.families())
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
