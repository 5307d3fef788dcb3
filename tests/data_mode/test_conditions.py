import itertools
import sys

import pytest

from taskkit.nav.conditions import Evaluator, describe, evaluate
from taskkit.nav.data import sandbox
from taskkit.source.gaps import UNKNOWN, Incomplete
from tests.data_mode.garden import DATA

TRUTHS = {
    True: {"op": "always"},
    False: {"op": "notEmpty", "ref": "seeds"},
    None: {"op": "notEmpty", "ref": "weeds"},
}


@pytest.mark.parametrize(
    ("op", "ref", "rest", "truth"),
    [
        ("eq", "owner.age", {"equals": 1}, True),
        ("eq", "owner.age", {"equals": True}, False),
        ("eq", "owner.age", {"equals": "1"}, False),
        ("eq", "owner.pet", {"equals": None}, True),
        ("eq", "owner.age", {}, None),
        ("eq", "owner", {"equals": 1}, None),
        ("eq", "shed.door", {"equals": 1}, None),
        ("eq", "plants[id={id}].thirsty", {"equals": True}, True),
        ("eq", "plants[id={other}].thirsty", {"equals": True}, None),
        ("eq", "beds.{bed}.size", {"equals": 2}, True),
        ("eq", "plants.length", {"equals": 2}, True),
        ("equals", "plants.1.id", {"value": "moss"}, True),
        ("notEquals", "owner.age", {"value": 1}, False),
        ("notEquals", "owner.height", {"value": 1}, None),
        ("notEmpty", "plants[thirsty=true]", {}, True),
        ("notEmpty", "plants[name=Oak]", {}, False),
        ("notEmpty", "plants[name!=Oak]", {}, True),
        ("notEmpty", "plants[size>3]", {}, None),
        ("notEmpty", "owner", {}, None),
        ("empty", "seeds", {}, True),
        ("empty", "weeds", {}, None),
        ("memberOf", "plants", {"param": "id", "field": "id"}, True),
        ("memberOf", "plants", {"param": "bed", "field": "id"}, False),
        ("memberOf", "plants", {"param": "other", "field": "id"}, None),
        ("memberOf", "plants[id={id}].notes", {"param": "n", "field": "id"}, True),
        ("memberOf", "plants", {"param": "id", "field": "id", "filterFn": "p => !p.thirsty"}, False),
        ("paramEq", "owner.favourite", {"param": "id"}, True),
        ("paramEq", "owner.age", {"param": "n"}, True),
        ("paramNeq", "owner.favourite", {"param": "id"}, False),
        ("paramNeq", "owner.favourite", {"param": "other"}, None),
        ("sprouts", "plants", {}, None),
    ],
)
def test_operators(op, ref, rest, truth):
    condition = {"op": op, "ref": ref, **rest}
    assert evaluate(condition, DATA, {"id": "fern", "bed": "south", "n": "1"}) is truth
    assert ref in describe(condition)


@pytest.mark.parametrize(("left", "right"), list(itertools.product(TRUTHS, repeat=2)))
def test_connectives_follow_kleene(left, right):
    rank = [False, None, True].index
    items = [TRUTHS[left], TRUTHS[right]]
    assert evaluate({"op": "and", "items": items}, DATA, {}) is min(left, right, key=rank)
    assert evaluate({"op": "or", "items": items}, DATA, {}) is max(left, right, key=rank)
    assert evaluate({"op": "not", "item": items[0]}, DATA, {}) is (None if left is None else not left)


@pytest.mark.parametrize(
    "condition", [{}, "yes", {"op": "and", "items": []}, {"op": "not"}, {"op": "eq", "ref": 3}]
)
def test_a_malformed_condition_is_unknown(condition):
    assert evaluate(condition, DATA, {}) is None
    assert "does not know" in describe(condition)


def test_words():
    either = {
        "op": "or",
        "items": [TRUTHS[False], {"op": "paramNeq", "param": "id", "ref": "owner.favourite"}],
    }
    condition = {"op": "and", "items": [{"op": "eq", "ref": "sun", "equals": True}, either], "text": "by day"}
    assert describe(condition) == "sun is true and (seeds has an item or :id is not owner.favourite) (by day)"


def filtered(code, data=DATA):
    evaluator = Evaluator(data)
    truth = evaluator.holds({"op": "notEmpty", "ref": "plants", "filterFn": code}, {})
    return truth, " ".join(evaluator.sandbox.problems)


def test_a_filter_sees_the_item_and_the_data():
    assert filtered("(plant, data) => plant.id === data.owner.favourite") == (True, "")
    assert filtered("plant => plant.name === 'Oak' // none") == (False, "")


def test_a_filter_has_no_host():
    names = "['require', 'process', 'std', 'os', 'fetch', 'print', 'setTimeout']"
    assert filtered(f"() => {names}.some(name => name in globalThis)") == (False, "")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("plant => plant.pot.size", "TypeError"),
        ("plant =>", "SyntaxError"),
        ("() => { while (true) try { while (true); } catch {} }", "seconds"),
        ("() => /(a+)+$/.test('a'.repeat(34) + 'b')", "seconds"),
        ("() => new Uint8Array(1 << 30).length", "MiB"),
        ("function again() { return again() + 1; }", "stack"),
    ],
)
def test_a_failing_filter_is_unknown(code, cause, monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS_PER_FILTER", 0.2)
    truth, problem = filtered(code)
    assert truth is None
    assert cause in problem


@pytest.mark.parametrize(
    "code", ["(p, data) => data.rain?.today", "(p, data) => { try { data.sun } catch {} }"]
)
def test_a_filter_that_reads_unknown_data_is_unknown(code):
    assert filtered(code, Incomplete(plants=DATA["plants"], rain=UNKNOWN))[0] is None


def test_without_the_extra_a_filter_is_unknown(monkeypatch):
    monkeypatch.setitem(sys.modules, "quickjs", None)
    truth, problem = filtered("() => false")
    assert truth is None
    assert "pip install quickjs-ng" in problem
