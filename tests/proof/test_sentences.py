import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.proof.cues import own_words
from taskkit.proof.sentences import as_on_screen, denial_of, in_a_sentence, non_answers
from taskkit.sdk import mentions


@pytest.mark.parametrize(
    ("statement", "denial"),
    [
        ("I can come tomorrow", "I cannot come tomorrow"),
        ("I'll be late", "I'll not be late"),
        ("我明天能去吃火锅", "我明天不能去吃火锅"),
        ("快递已经到了", "快递还没到了"),
        ("I can't come", None),
        ("Happy birthday", None),
    ],
)
def test_a_statement_is_denied_unless_it_is_a_denial(statement, denial):
    assert denial_of(statement) == denial


@pytest.mark.parametrize(
    ("value", "texts", "spelling"),
    [
        ("1280", ["Points", "1,280"], "1,280"),
        ("34.5", ["$34.50", "Only 34.50 while stocks last"], "$34.50"),
        ("2026-03-04", ["3月4日", "Sent on 4 March"], "3月4日"),
        ("12", ["12", "12 GB"], None),
        ("12", ["12 min", "12 GB"], None),
    ],
)
def test_the_screens_spelling_is_taken_only_if_there_is_one(value, texts, spelling):
    assert as_on_screen(value, [[texts]]) == spelling


@given(st.integers(0, 10**9), st.sampled_from(["Send it to Ida", "把它发给小红"]))
def test_the_strict_text_check_takes_the_sentence_and_no_evasion(number, instruction):
    assert mentions(number).matches(in_a_sentence(str(number), instruction))
    assert not any(mentions(number).matches(text) for _, text in non_answers(instruction))


def test_quotations_and_the_sheets_request_hold_no_cue():
    assert own_words("发“先吃饭”给他 然后打开 答题卡 APP 在里面回答问题并提交") == "发“”给他"
