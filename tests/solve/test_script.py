"""Joining the solutions of several seeds."""

from taskkit.proof.solver.script import Meeting, Script


def test_a_text_that_differs_between_seeds_is_left_to_the_check_whatever_operation_sends_it():
    rain = Meeting("sent", "talk.send_to_contact", {"contact": "{to}", "text": "umbrella"}, is_whole=True)
    sun = Meeting("sent", "talk.send_to_chat", {"chat": "{to}", "text": "lovely"}, is_whole=True)
    joined = Script([], [rain], []).joined(Script([], [sun], []))
    assert [each.arguments for each in joined.meetings] == [{"contact": "{to}"}, {"chat": "{to}"}]
    assert joined.takes_from_the_judge
