"""The fuzzer's seeds, and the inputs with which it found a fault."""

import pytest

from taskkit import TaskkitError
from tests.fuzz import targets

FOUND = [
    (targets.state_path, '[==+[--2"]', None),
    (targets.state_path, 'a["."]b', None),
    (targets.selector, "v" * 300, "unknown task"),
]


@pytest.mark.parametrize(("target", "text", "refusal"), FOUND, ids=range(len(FOUND)))
def test_what_was_found(target, text, refusal, tmp_path):
    assert said(target, text, tmp_path).startswith(refusal or "accepted")


@pytest.mark.parametrize("target", targets.SEEDS)
def test_the_first_seed_is_valid_input(target, tmp_path):
    assert said(target, targets.SEEDS[target][0], tmp_path) == "accepted"


def said(target, text, folder):
    try:
        target(text.encode(), folder)
    except TaskkitError as error:
        return error.message
    return "accepted"
