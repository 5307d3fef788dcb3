import pytest

from taskkit.author.generation.sides import Sides
from taskkit.base.errors import TaskkitError
from taskkit.workspace.layout import find_layout
from taskkit.workspace.ledger import Composition, compositions_of
from tests.generation.ledgers import BENCHMARK, add_generated, goal, setting, write_files


@pytest.fixture(scope="module")
def sides(tmp_path_factory):
    root = tmp_path_factory.mktemp("benchmark")
    write_files(root, BENCHMARK)
    return Sides(find_layout(root), seed=0, test_share=0)


@pytest.mark.parametrize(
    ("mark", "matches"),
    [
        (goal("create", "apps.talk.chats[*].messages"), ["Send"]),
        (goal("delete", "apps.talk.chats[*].messages"), []),
        (goal("set", "apps.talk.chats[*].muted"), []),
        (setting("large"), ["Switch"]),
        (setting("sound"), []),
        (goal("read", "apps.talk.settings.large"), []),
        (goal("read", "apps.talk.contacts[*].region"), ["Region"]),
        (goal("read", "apps.talk.contacts[*].name"), []),
        (goal("read", "apps.talk.groups"), ["Starred"]),
        (goal("read", "apps.bank.balance", app="bank"), ["Forward"]),
        (goal("delete", "apps.talk.devices"), ["Forget"]),
        (goal("create", "apps.talk.devices"), []),
        (goal("visit", "/user/:id"), ["Profile"]),
        (goal("visit", "/user/:id/photos"), []),
        (goal("visit", "/user/:id", app="bank"), []),
        (goal("set", "apps.talk.user.motto"), ["Opaque"]),
        (goal("set", "os.theme", "settings.dark.toggle"), ["Switch"]),
        (goal("set", "os.theme", "settings.dark.toggle", "theme.save"), []),
    ],
    ids=lambda value: getattr(value, "key", ""),
)
def test_a_goal_matches_the_test_tasks_that_judge_or_do_it(sides, mark, matches):
    assert sides.overlaps(Composition((mark,))) == [f"talk.{name}" for name in matches]
    assert sides.side_of(Composition((mark,))) == ("test" if matches else "train")


def test_a_hand_over_overlaps_only_as_a_whole(sides):
    sent = goal("create", "apps.talk.chats[*].messages")
    (whole,) = compositions_of([goal("read", "apps.diary.entries[*].mood", app="diary"), sent])
    assert sides.overlaps(whole) == []
    assert [sides.side_of(each) for each in compositions_of([setting("sound"), sent])] == ["train", "test"]


def test_a_question_of_a_pattern_is_not_the_hand_over_of_its_value(sides):
    balance = goal("read", "apps.bank.balance", app="bank")
    assert sides.overlaps(Composition((balance,), "BalanceAsk")) == []
    name = goal("read", "apps.talk.contacts[*].name")
    assert sides.overlaps(Composition((balance, name), "BalanceOfFriend")) == ["talk.Forward"]


def test_the_seed_decides_the_side_unless_a_ledger_has(tmp_path):
    layout, goals = find_layout(tmp_path), [Composition((setting(f"key{n}"),)) for n in range(200)]
    first, again, other = (list(map(Sides(layout, seed).side_of, goals)) for seed in (1, 1, 2))
    assert first == again != other
    assert 25 < first.count("test") < 55
    tested = goals[first.index("test")]
    add_generated(tmp_path / "tasks/gen", "Settled", "train", *tested.goals)
    assert Sides(layout, 1).side_of(tested) == "train"


def test_a_benchmark_that_cannot_be_read_is_an_error(tmp_path):
    write_files(tmp_path, BENCHMARK | {"tasks/talk/app.py": "class Talk(:"})
    with pytest.raises(TaskkitError, match=r"app\.py"):
        Sides(find_layout(tmp_path), 0)


def test_mobilegyms_test_split(checkout):
    sides = Sides(find_layout(checkout), 0)

    def overlaps(*goals):
        return sides.overlaps(Composition(goals))

    assert "wechat.ConditionalReplyToBoss" in overlaps(goal("create", "apps.wechat.chats[*].messages"))
    assert overlaps(goal("read", "apps.wechat.contacts[*].region")) == ["wechat.ReadContactRegion"]
    assert overlaps(goal("read", "apps.wechat.contacts[*].wxid")) == []
    assert overlaps(goal("delete", "apps.wechat.chats[*].messages")) == []
