"""The tools that write tasks and check them. Each loads its library on first use."""

from __future__ import annotations

import json
from collections import Counter
from typing import Annotated, Any

from pydantic import BaseModel, Field

from taskkit.api.inspection.pagination import Page, page_of
from taskkit.base.errors import TaskkitError
from taskkit.base.text_argument import as_file
from taskkit.lint.settings import Profile
from taskkit.mcp.arguments import Offset, Seeds, check_inside
from taskkit.mcp.calls import report
from taskkit.mcp.proof_replies import Drafts, Proofs, brief_drafts, brief_validation
from taskkit.proof.repair.report import Repairs
from taskkit.proof.report import DEFAULT_SEEDS
from taskkit.workspace.layout import Layout

SPEC_SCHEMA_URI = "taskkit://schemas/task-spec"

_EXAMPLE = {
    "name": "MuteRoom",
    "apps": ["home"],
    "parameters": {"room": {"type": "string", "source": "apps.home.rooms[name]", "default": "Hall"}},
    "templates": ["Mute the room {room}.", "Silence {room}."],
    "criteria": {"rooms[name={room}].muted": True},
    "optimal_paths": [[{"id": "system.tap", "params": {"text": "{room}"}}, "room.mute.toggle"]],
}
_SPEC = (
    "A task as data. It needs name, apps, templates and a goal: criteria (path to value), contains, creates, "
    f"or answer (a path) with answer_fields. For example: {json.dumps(_EXAMPLE)}. The solution may change "
    f"only the goal and `expected_changes`. The resource {SPEC_SCHEMA_URI} has every key."
)


_PROGRAM = (
    "A few lines over the lists and operations that `app_model` gives; needs `name`. For example: "
    'friend = pick(wechat.chats); order = shop.orders.where(status="paid").largest("total"); '
    "wechat.send_message_to_chat(friend, mentions(order.number, order.total)). A line that is a string is "
    "the instruction. There are also if, for, ask(value), .count(), .sum(field), .top(n, field) and "
    "today + days(n)."
)


class BriefFinding(BaseModel):
    rule: str
    severity: str
    file: str
    line: int
    message: str


class Findings(Page[BriefFinding]):
    """Errors come first."""

    by_rule: dict[str, int] = Field(default={}, description="On the first of several pages.")
    notes: list[str] = Field(default=[], description="What was not checked.")


class BriefRule(BaseModel):
    code: str
    name: str
    severity: str
    summary: str
    reason: str | None = None
    bad: dict[str, str] = Field(default={}, description="An example, as files by their path.")
    good: dict[str, str] = {}


class Authoring:
    def __init__(self, layout: Layout, url: str | None) -> None:
        self._layout, self._root, self._url = layout, layout.root, url

    def draft_task(
        self,
        app: Annotated[str | None, Field(description="The app's id. A `spec` needs none.")] = None,
        action: Annotated[
            str | None, Field(description="Learn it from this declared action of `app`.")
        ] = None,
        program: Annotated[str | None, Field(description=_PROGRAM)] = None,
        spec: Annotated[dict[str, Any] | None, Field(description=_SPEC)] = None,
        blank: Annotated[
            bool, Field(description="Only scaffold the class `name`, to finish by hand.")
        ] = False,
        asks: Annotated[bool, Field(description="With `blank`: a question in place of check_goals.")] = False,
        other_apps: Annotated[list[str] | None, Field(description="With `blank`: its further apps.")] = None,
        name: Annotated[str | None, Field(description="The name of the class.")] = None,
        suite: Annotated[str | None, Field(description="The suite to write into.")] = None,
        seeds: Seeds = DEFAULT_SEEDS,
    ) -> Drafts:
        """Write a task and prove it in a browser: from a `program`, an `action` or a `spec`, or `blank`.

        With `app` alone, it picks something that no task covers yet. A draft that fails its proof stays out
        of the suite, and the reply says why. No file is overwritten.
        """
        from taskkit.api.new_task import blank_task, new_task, task_from_program, task_from_spec

        check_inside(self._layout, app)
        if sum((action is not None, program is not None, spec is not None, blank)) > 1:
            raise TaskkitError(
                "a task has one origin", remedy="Give only one of `action`, `program`, `spec` and `blank`."
            )
        if (asks or other_apps) and not blank:
            raise TaskkitError("`asks` and `other_apps` go with `blank`", remedy="Set it, or leave them out.")
        proof: dict[str, Any] = {"name": name, "suite": suite, "seeds": seeds, "url": self._url}
        if program is not None:
            if name is None:
                raise TaskkitError("a program needs a name", remedy="Give `name`, such as TellTotal.")
            with as_file("program", program) as file:
                result = task_from_program(file, workspace=self._root, progress=report, **proof)
        elif spec is not None:
            with as_file("spec", json.dumps(spec), has_lines=False) as file:
                apps = [app] if app else []
                result = task_from_spec(file, *apps, workspace=self._root, progress=report, **proof)
        elif app is None:
            raise TaskkitError("nothing says what to draft", remedy="Give `app`, or a `spec`.")
        elif not blank:
            actions = [action] if action else []
            result = new_task(app, actions=actions, workspace=self._root, progress=report, **proof)
        elif name is None:
            raise TaskkitError("a blank task needs a name", remedy="Give `name`, such as MuteChat.")
        else:
            apps = [app, *(other_apps or ())]
            result = blank_task(name, *apps, answer_sheet=asks, suite=suite, workspace=self._root)
        return brief_drafts(self._layout, result)

    def lint(
        self,
        paths: Annotated[
            list[str] | None, Field(description="Files or folders. By default, everything.")
        ] = None,
        select: Annotated[list[str] | None, Field(description="Only these rules, by code or prefix.")] = None,
        profile: Profile | None = None,
        offset: Offset = 0,
    ) -> Findings:
        """Check tasks, apps and splits without running them. It is quick, so call it before validate."""
        from taskkit.api.lint import lint_paths

        check_inside(self._layout, *paths or ())
        result = lint_paths(*paths or (), select=select or None, profile=profile, workspace=self._root)
        ordered = sorted(result.findings, key=lambda finding: finding.severity != "error")
        page = page_of(
            [BriefFinding.model_validate(found, from_attributes=True) for found in ordered], offset
        )
        by_rule = Counter(found.rule for found in ordered) if page.next_offset and not offset else {}
        return Findings(**vars(page), by_rule=by_rule, notes=[*result.notes, *map(str, result.failures)])

    def explain_rule(
        self,
        rule: Annotated[str, Field(description="A code or a name. A prefix, such as TK3, lists its rules.")],
        offset: Offset = 0,
    ) -> Page[BriefRule]:
        """Explain a lint rule: why it matters, with a bad and a good example."""
        from taskkit.api.lint import rules
        from taskkit.lint.registry import named_rule
        from taskkit.lint.render.rule_page import changed_files

        listed = []
        for info in rules(rule):
            listed.append(
                brief := BriefRule(**info.model_dump(include={"code", "name", "severity", "summary"}))
            )
            if named_rule(rule):
                brief.reason, brief.bad = info.reason.removeprefix(info.summary).strip(), info.bad
                brief.good = dict(changed_files(info.bad, info.good))
        return page_of(listed, offset)

    def validate(
        self,
        tasks: Annotated[
            list[str], Field(min_length=1, description="Task ids, suites, globs or files; * for all.")
        ],
        seeds: Seeds = DEFAULT_SEEDS,
        probes: Annotated[list[str] | None, Field(description="Only these probes, such as solution.")] = None,
        solve: Annotated[bool, Field(description="Search for a solution where none works.")] = False,
        offset: Offset = 0,
    ) -> Proofs:
        """Replay tasks in a browser and probe their judges with wrong runs. The aim is the verdict `proven`.

        Each failed probe comes with its counterexample. What has not changed is answered from the cache.
        """
        from taskkit.api.validate import validate

        check_inside(self._layout, *tasks, to_run=True)
        result = validate(
            *tasks,
            seeds=seeds,
            probes=probes or (),
            solve=solve,
            workspace=self._root,
            url=self._url,
            on_progress=lambda progress: report(f"{progress.done} of {progress.total} tasks done"),
        )
        return brief_validation(result, offset)

    def fix(
        self,
        tasks: Annotated[list[str], Field(min_length=1, description="As for validate.")],
        write: Annotated[bool, Field(description="Apply the edits. Otherwise they are only shown.")] = False,
    ) -> Repairs:
        """Find the smallest edit for each finding of faulty tasks, and prove them with it. Gives diffs."""
        from taskkit.api.fix import fix

        check_inside(self._layout, *tasks, to_run=True)
        return fix(*tasks, write=write, workspace=self._root, url=self._url)

    def reword(
        self,
        task: str,
        instructions: Annotated[list[str], Field(min_length=1, description="Each with every {parameter}.")],
    ) -> Drafts:
        """Give a task that has a program better instructions, and prove it again."""
        from taskkit.api.reword import reword

        check_inside(self._layout, task, to_run=True)
        result = reword(task, *instructions, workspace=self._root, url=self._url, progress=report)
        return brief_drafts(self._layout, result)
