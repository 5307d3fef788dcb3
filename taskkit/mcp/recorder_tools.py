"""The tools that make a task of the steps taken on the open phone."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BaseModel, Field

from taskkit.api.inspection.outline import abridged
from taskkit.api.inspection.pagination import Page, page_of
from taskkit.author.recording.draft import Recording
from taskkit.base.errors import TaskkitError
from taskkit.mcp.arguments import Offset, Seeds
from taskkit.mcp.calls import report
from taskkit.mcp.phone_tools import PhoneTools
from taskkit.mcp.proof_replies import Drafts, brief_drafts
from taskkit.phone.steps import Step
from taskkit.proof.report import DEFAULT_SEEDS
from taskkit.workspace.layout import Layout

_VALUES_SHOWN = 4


class PossibleGoal(BaseModel):
    path: str
    kind: str
    value: Any = None
    suggested: bool = False


class PossibleParameter(BaseModel):
    name: str
    kind: str
    values: list[str] = Field(description="The first was recorded.")
    more_values: int = 0


class Study(BaseModel):
    goals: Page[PossibleGoal]
    parameters: list[PossibleParameter]


class RecordingTools:
    def __init__(self, layout: Layout, url: str | None, phone: PhoneTools) -> None:
        self._layout, self._url, self._phone = layout, url, phone

    def study_steps(self, offset: Offset = 0) -> Study:
        """List what the steps taken on the open phone offer a task: changes as goals, values as parameters.

        A goal of the kind `answer` asks for a value on the last page. Then call draft_from_steps.
        """
        recording = self._recording()
        goals = [
            PossibleGoal(
                path=effect.path,
                kind=effect.kind,
                value=None if effect.kind == "created" else abridged(effect.after),
                suggested=effect.suggested,
            )
            for effect in recording.effects
            if not effect.obstacle
        ]
        parameters = [
            PossibleParameter(
                name=value.name,
                kind=value.kind,
                values=[option.label for option in value.options[:_VALUES_SHOWN]],
                more_values=len(value.options[_VALUES_SHOWN:]),
            )
            for value in recording.values
        ]
        return Study(goals=page_of(goals, offset), parameters=parameters)

    def draft_from_steps(
        self,
        templates: Annotated[
            list[str], Field(min_length=1, description="The instruction's phrasings, with each {parameter}.")
        ],
        goals: Annotated[
            list[str] | None, Field(description="Paths from study_steps. By default, the suggested ones.")
        ] = None,
        parameters: Annotated[
            dict[str, list[str] | None] | None,
            Field(description="Names from study_steps, each with its values, or null for those listed."),
        ] = None,
        name: Annotated[str | None, Field(description="The name of the class.")] = None,
        suite: Annotated[str | None, Field(description="The suite to write into.")] = None,
        seeds: Seeds = DEFAULT_SEEDS,
    ) -> Drafts:
        """Write and prove the task that the steps on the open phone solve, judged by what they changed."""
        from taskkit.api.record import task_from_recording

        result = task_from_recording(
            self._recording(),
            goals=goals,
            parameters=parameters or {},
            templates=templates,
            name=name,
            suite=suite,
            seeds=seeds,
            workspace=self._layout.root,
            url=self._url,
            progress=report,
        )
        return brief_drafts(self._layout, result)

    def _recording(self) -> Recording:
        from taskkit.api.record import record_steps

        return record_steps(*self.steps_taken(), workspace=self._layout.root, url=self._url, progress=report)

    def steps_taken(self) -> tuple[str, list[Step]]:
        """On the open phone, with the app that they begin in."""
        with self._phone.held() as phone:
            if phone.task or not phone.steps:
                raise TaskkitError(
                    "the phone is on a task" if phone.task else "no step has been taken",
                    remedy="Call open_phone with an app, then try_steps with the whole solution.",
                )
            first = phone.steps[0]
            app = phone.app or (first.params["app"] if first.id == "system.open" else None)
            if app is None:
                raise TaskkitError("the steps begin in no app", remedy="Call open_phone with an app.")
            return app, list(phone.steps)
