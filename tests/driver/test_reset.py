import pytest

from taskkit.base.errors import TaskkitError


def test_a_reset_in_place_leaves_nothing_of_the_episode(own_bench):
    pristine = own_bench.get_state()
    leftovers = "state.apps.bench.added = 1; sessionStorage.scroll = 9; setTimeout(log, 20000, 'late')"
    own_bench.show(f'<button data-action=go onclick="{leftovers}"></button>')
    own_bench.do("go")
    own_bench.reset()
    own_bench.do(("system.wait", {"seconds": 30}))
    assert own_bench.get_state() == pristine
    assert own_bench.evaluate("sessionStorage.length") == 0
    assert (own_bench.resets, own_bench.reloads) == (1, 0)


@pytest.mark.parametrize(
    "damage", ["state.os.unwritable = 1", "state.apps.extra = {}", "delete __OS__.goHome"]
)
def test_what_cannot_be_restored_in_place_is_reloaded(own_bench, damage):
    pristine = own_bench.get_state()
    own_bench.evaluate(damage)
    own_bench.reset()
    assert own_bench.get_state() == pristine
    assert own_bench.reloads == 1


def test_each_state_is_the_callers_own_copy(bench):
    bench.get_state()["apps"]["bench"]["log"].append("mine")
    assert bench.log == []


@pytest.mark.parametrize(
    ("patch", "said"),
    [
        ({"bench": {}}, "unknown key 'bench'"),
        ({"apps": []}, "not a dict"),
        ({"apps": {"bnech": {}}}, "Nearest: bench"),
        ({"apps": {"bench": {"log": {1}}}}, "not JSON serializable"),
    ],
)
def test_a_bad_patch_is_an_error(bench, patch, said):
    with pytest.raises(TaskkitError, match=said):
        bench.set_state(patch)
