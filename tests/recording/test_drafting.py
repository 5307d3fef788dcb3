"""From a state diff and some choices to a judge, with no browser."""

import pytest

from taskkit import TaskkitError
from taskkit.author.recording.draft import Choices, DraftStep, Option, Recording, Value
from taskkit.author.recording.effects import effects_of
from taskkit.author.recording.task_draft import draft_task
from taskkit.sdk import make_judge_input
from taskkit.state.diff import diff
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import find_layout
from taskkit.workspace.task_import import import_task

OLD = {"id": "n1", "title": "Old", "done": False}
NEW = {"id": "n1773800000000", "title": "Milk {2}", "done": False}


def state(**own):
    return {"apps": {"clock": own}, "os": {}}


def recording(before, after):
    effects = effects_of(diff(before, after))
    for effect in effects:
        effect.suggested = not effect.obstacle
    holders = [effect.path for effect in effects if effect.after == NEW["title"]]
    options = [Option(label=text, given=text) for text in (NEW["title"], "Tea")]
    return Recording(
        apps=["clock"],
        app_names=["Clock"],
        language="en",
        steps=[DraftStep(id="title.input", params={"value": NEW["title"]})],
        agent_actions=1,
        effects=effects,
        values=[Value(name="title", kind="text", label="Title", step=0, options=options, effects=holders)],
        search_traces=[],
    )


@pytest.fixture
def judge_of(tmp_path):
    def make(before, after, **choices):
        layout = find_layout(tmp_path)
        drafted = draft_task(layout, recording(before, after), Choices(**choices))
        drafted.suite.publish(drafted.suite.draft(drafted.spec))
        (written,) = Catalog(layout).tasks()
        task = import_task(written, conventions_of(layout).task_roots)

        def passes(end, **params):
            result = task(**params).evaluate(make_judge_input(before, end))
            assert result.judge_error is None
            return result.success

        return passes

    return make


@pytest.mark.parametrize("kept", [list, lambda notes: {note["id"]: note for note in notes}])
def test_a_new_record_is_judged_by_its_content_whatever_its_id(judge_of, kept):
    passes = judge_of(state(notes=kept([OLD])), state(notes=kept([OLD, NEW])), parameters={"title": None})
    assert passes(state(notes=kept([OLD, NEW | {"id": "n9"}])))
    assert passes(state(notes=kept([OLD, NEW | {"title": "Tea"}])), title="Tea")
    assert not passes(state(notes=kept([OLD, NEW])), title="Tea")
    assert not passes(state(notes=kept([OLD, NEW | {"done": True}])))
    assert not passes(state(notes=kept([OLD | {"title": NEW["title"]}])))


@pytest.mark.parametrize(
    ("before", "after", "wrong"),
    [
        ({"tags": ["a"]}, {"tags": ["a", "{b}"]}, {"tags": ["a", "b"]}),
        ({"tags": ["a", "b"]}, {"tags": ["a"]}, {"tags": ["b"]}),
        ({}, {"tags": ["a"]}, {"tags": []}),
        ({"notes": [OLD, NEW]}, {"notes": [NEW]}, {"notes": [OLD]}),
        ({"os": {"a:b": 1}}, {"os": {"a:b": 2}}, {"os": {"a:b": 3}}),
        ({"user": {}}, {"user": {"home": {"city": "{x}"}}}, {"user": {"home": {"city": "x"}}}),
    ],
)
def test_each_kind_of_change_can_be_the_goal(judge_of, before, after, wrong):
    passes = judge_of(state(**before), state(**after))
    assert [passes(state(**end)) for end in (after, before, wrong)] == [True, False, False]


def test_what_holds_a_new_id_cannot_be_a_goal():
    after = state(notes=[OLD, NEW], open=NEW["id"], order=[NEW["id"]], seen={NEW["id"]: 1})
    effects = effects_of(diff(state(notes=[OLD], open="n1", order=[], seen={}), after))
    assert [effect.path.rpartition("]")[2] for effect in effects if not effect.obstacle] == [
        "",
        ".title",
        ".done",
    ]


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"goals": []}, "has no goal"),
        ({"goals": ["apps.clock.note"]}, "unknown change"),
        ({"goals": [f"apps.clock.notes[id={NEW['id']}].id"]}, "anew in every run"),
        ({"goals": [f"apps.clock.notes[id={NEW['id']}]"], "parameters": {"title": None}}, "would accept any"),
        ({"parameters": {"titel": None}}, "Nearest: title"),
        ({"parameters": {"title": [" "]}}, "has 1 value"),
        ({"parameters": {"title": None}, "templates": ["Add a note."]}, "does not say {title}"),
        ({"templates": ["Add {title}."]}, "is not in `parameters`"),
        ({"templates": ["Add {."]}, "is no template"),
        ({"name": "../Up"}, "cannot name a task"),
        ({"suite": "../up"}, "cannot name a suite"),
    ],
)
def test_choices_that_give_no_sound_task_are_refused(judge_of, choices, words):
    with pytest.raises(TaskkitError) as refused:
        judge_of(state(notes=[OLD]), state(notes=[OLD, NEW]), **choices)
    assert words in str(refused.value)


def test_each_new_record_of_a_list_is_compared_with_its_own_in_another_run():
    def slots(*ids):
        notes = [OLD, *({"id": each, "title": title} for each, title in zip(ids, "AB", strict=True))]
        return {each.slot: each.after for each in effects_of(diff(state(notes=[OLD]), state(notes=notes)))}

    first, later = slots("n2", "n3"), slots("n8", "n9")
    assert list(first) == list(later)
    assert [later[slot] for slot in first if slot.endswith("title")] == ["A", "B"]
