import re
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.answers._sheet import answered_fields, possible_answers
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import problem_at

_EXAMPLE = re.compile(
    r"(?:\be\.?g\b\.?|\bfor (?:example|instance)|\bexample|\bsuch as|\blike\b|例如|比如|示例|如)(.+)",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"[、，；;]|, | or |或")
_WRAPPING = " \t:：,，\"'“”‘’「」()（）。"
_TASK = """
    answer = ".settings.snoozeMinutes"
    answer_fields = [{{"type": "number", "label": "Minutes", "hint": "e.g. {}"}}]
"""


@rule(
    "TK459",
    "hint-leaks-answer",
    "error",
    Task,
    bad=clock_task("AnswerTask", "How long is a snooze?", _TASK.format(10)),
    good=clock_task("AnswerTask", "How long is a snooze?", _TASK.format(99)),
)
def check(task: Task) -> Iterator[Problem]:
    """The example in a hint is the answer, or one of the values that the answer can take.

    An agent passes by copying the hint. Answers that code computes are left to `taskkit validate`.
    """
    for field, slot in answered_fields(task):
        for attribute, hint in (
            ("answer_fields", field.get("hint")),
            ("answer_hint", task.attribute("answer_hint")),
        ):
            if hint is None or not hint.text or field.data.get("type") == "choice":
                continue
            examples = _examples(hint.text)
            answers = possible_answers(task, slot)
            if leaked := [answer for answer in answers if any(_reads_as(text, answer) for text in examples)]:
                share = (
                    "the answer"
                    if len(leaked) == len(answers)
                    else f"the answer in {len(leaked)} of {len(answers)} draws"
                )
                message = f"the hint {hint.text!r} shows {leaked[0]!r}, which is {share}"
                remedy = "Describe the format, or give an example that is never the answer."
                yield problem_at(task, attribute, hint, f"{attribute}.hint", message, remedy)


def _examples(hint: str) -> list[str]:
    shown = found[1] if (found := _EXAMPLE.search(hint)) else hint
    return [text.strip(_WRAPPING).removesuffix(".") for text in (shown, *_SEPARATOR.split(shown))]


def _reads_as(text: str, answer: object) -> bool:
    if isinstance(answer, int | float) and not isinstance(answer, bool):
        number = re.fullmatch(r"[^\w-]?(-?[0-9]+(?:\.[0-9]+)?)\D*", text)
        return number is not None and float(number[1]) == answer
    return bool(text) and text == str(answer).strip()
