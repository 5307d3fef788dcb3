import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import judge_functions
from taskkit.lint.tasks.model import Task

_TASK = """
    objective = "operate"

    def is_successful(self, input):
        return {}
"""


@rule(
    "TK414",
    "reply-judged-as-deed",
    "convention",
    Task,
    bad=clock_task("BaseTask", "Delete every alarm.", _TASK.format('input.answer == "done"')),
    good=clock_task("BaseTask", "Delete every alarm.", _TASK.format('not input.apps["clock"]["alarms"]')),
)
def check(task: Task) -> Iterator[Problem]:
    """The agent's reply is read where only the state belongs: in `get_answer`, or to judge an `operate` task.

    What an agent says does not show what it did, and the true answer cannot depend on the reply.
    """
    objective = task.attribute("objective")
    operates = (objective is None or objective.data == "operate") and not task.attribute("answer_fields")
    judges = judge_functions(task) if operates and task.base != "AnswerTask" else []
    for function in dict.fromkeys(filter(None, [task.method("get_answer"), *judges])):
        for node in function.nodes:
            match node:
                case ast.Attribute(value=ast.Name(id=name), attr="answer") if name in function.arguments[1:2]:
                    remedy = (
                        'Read the state. A task that asks a question has objective = "query" or "hybrid".'
                    )
                    yield function.problem(
                        node, function.name, f"{function.name} reads {name}.answer", remedy
                    )
                    break
