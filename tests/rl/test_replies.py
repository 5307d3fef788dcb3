"""Replies of MobileGym's default agent."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.episodes.replies import actions_in

TAP = '{"action": "CLICK", "point": [1, 2]}'


@pytest.mark.parametrize(
    ("reply", "actions"),
    [
        (
            '<ANSWER>{"action": "LONGPRESS", "point": [1, 2]}</ANSWER>',
            [{"type": "LONG_PRESS", "point": [1, 2]}],
        ),
        ('<ANSWER>{"action": "FINISH", "message": "ok"}</ANSWER>', [{"type": "COMPLETE", "return": "ok"}]),
        (f'<THINK>Not {TAP}.</THINK><ANSWER>{{"action": "BACK"}}</ANSWER>', [{"type": "BACK"}]),
        (f'Not {TAP}.</think>{{"type": "BACK"}}', [{"type": "BACK"}]),
        (f"<THINK>Perhaps {TAP}", []),
        ("<ANSWER>tap it</ANSWER>", [{"type": "ABORT", "value": "invalid_json"}]),
    ],
)
def test_a_reply_is_read_as_the_agent_reads_it(reply, actions):
    assert actions_in(reply) == actions


@given(st.lists(st.tuples(st.text(), st.text('ab {}"\\你'))))
def test_only_the_answers_of_a_transcript_count(turns):
    transcript = "".join(
        f"<THINK>{thought}{TAP}</THINK><ANSWER>{json.dumps({'action': 'TYPE', 'text': text})}</ANSWER>"
        for thought, text in turns
    )
    assert actions_in(transcript) == [{"type": "TYPE", "value": text} for _, text in turns]
