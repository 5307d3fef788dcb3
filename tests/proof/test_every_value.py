"""A verdict covers each value of a parameter, and says how many instances it rests on."""

import pytest

import taskkit
from tests.workspaces import with_hall

SHELVES = """
    class Shelves(BaseTask):
        templates = ["Light shelf {{n}}."]
        apps = ["hall"]
        parameters = {{"n": {declared}}}
        expected_changes = ["lamp"]
        optimal_paths = [["lamp.toggle"]]

        def check_goals(self, input):
            lamp = input.apps["hall"]["lamp"]
            return [dict(field={field!r}, expected=True, actual=lamp, passed=lamp and self.p.n != {broken})]
"""
LISTED = '{"type": "enum", "values": list(range(24)), "default": 0}'


def proof_of(root, declared, field, broken):
    with_hall(root, own=SHELVES.format(declared=declared, field=field, broken=broken))
    return taskkit.validate(workspace=root, probes=["solution", "idle"]).tasks[0]


@pytest.mark.parametrize(
    ("declared", "field", "size", "replays_all"),
    [
        (LISTED, "lamp", 24, False),
        (LISTED, "a label, which no state can be made from", 24, True),
        ('{"type": "int", "min": 0, "max": 119, "default": 0}', "lamp", 120, False),
        ('{"sampler": lambda state, rng: rng.randrange(40), "default": 0}', "lamp", 40, False),
    ],
)
def test_one_value_that_cannot_pass_is_found(tmp_path, declared, field, size, replays_all):
    sound = proof_of(tmp_path, declared, field, None)
    assert sound.verdict == "proven"
    assert sound.instances.replayed + sound.instances.screened == size
    assert (sound.instances.replayed == size) == replays_all

    untried = max(set(range(size)) - {sample.params["n"] for sample in sound.samples})
    faulty = proof_of(tmp_path, declared, field, untried)
    assert faulty.verdict == "faulty"
    assert [probe.counterexample.instruction for probe in faulty.probes if probe.status == "failed"] == [
        f"Light shelf {untried}."
    ]


def test_the_text_says_what_a_verdict_rests_on_and_whether_it_is_cached(tmp_path, run_here):
    with_hall(tmp_path, own=SHELVES.format(declared=LISTED, field="lamp", broken=None))
    first, second = (run_here("validate", "--seeds", 1, "--probe", "solution").stdout for _ in range(2))
    assert (
        "own.Shelves (1 instance replayed, 23 screened; 0 wrong runs refused, 1 right one accepted)" in first
    )
    assert (
        "own.Shelves (1 instance replayed, 23 screened; 0 wrong runs refused, 1 right one accepted; cached)"
        in second
    )
