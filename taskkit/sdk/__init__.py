"""What a task file imports: the task classes, the judge's input and result, and answer matchers."""

from taskkit.runtime.dates import match_date
from taskkit.runtime.mentions import mentions
from taskkit.runtime.text import match_value
from taskkit.runtime.times import match_time
from taskkit.sdk.answers import AnswerTask, build_answer_checks
from taskkit.sdk.app import BaseApp
from taskkit.sdk.criteria import CriteriaTask
from taskkit.sdk.durations import match_duration
from taskkit.sdk.env import Env, Observation
from taskkit.sdk.episode import judge
from taskkit.sdk.task import BaseTask
from taskkit.sdk.verdict import JudgeInput, JudgeResult, make_judge_input

__all__ = [
    "AnswerTask",
    "BaseApp",
    "BaseTask",
    "CriteriaTask",
    "Env",
    "JudgeInput",
    "JudgeResult",
    "Observation",
    "build_answer_checks",
    "judge",
    "make_judge_input",
    "match_date",
    "match_duration",
    "match_time",
    "match_value",
    "mentions",
]
