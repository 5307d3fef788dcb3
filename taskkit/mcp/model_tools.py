"""The tools for app models. Each loads its library on first use."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from taskkit.api.inspection.outline import abridged
from taskkit.api.inspection.pagination import Page, page_of
from taskkit.mcp.arguments import App, Offset, check_inside
from taskkit.mcp.calls import report
from taskkit.mcp.recorder_tools import RecordingTools
from taskkit.workspace.layout import Layout


class ModelPage(Page[Any]):
    file: str = Field(description="The whole model. Its words and operations may be edited.")
    fields: dict[str, str] = Field(default={}, description="Of each collection, beside the first operations.")
    needs_mending: list[str] = Field(default=[], description="The operations that broke.")


class Tried(BaseModel):
    worked: bool
    problem: str | None = None
    start: dict[str, Any] = {}
    steps: list[Any]
    changes: dict[str, Any]


class Modelling:
    def __init__(self, layout: Layout, url: str | None, recording: RecordingTools) -> None:
        self._layout, self._recording = layout, recording
        self._place: dict[str, Any] = {"workspace": layout.root, "url": url, "progress": report}

    def app_model(
        self,
        app: App,
        part: Literal["operations", "collections", "values", "views"] = "operations",
        name: Annotated[str | None, Field(description="One entry of the part, in full.")] = None,
        offset: Offset = 0,
    ) -> ModelPage:
        """What an app can do and holds. The first call learns it in a browser, which takes minutes."""
        from taskkit.api.model import app_model
        from taskkit.appmodel.store import FOLDER
        from taskkit.base.errors import unknown_name

        check_inside(self._layout, app)
        model = app_model(app, **self._place)
        entries = {each.name: each for each in getattr(model, part)}
        if name is not None and name not in entries:
            raise unknown_name(f"entry of {part}", name, entries)
        lines = {
            "operations": [
                each.signature + " (unverified)" * (not each.verified) for each in model.operations
            ],
            "collections": [f"{each.name}: {each.count} in {each.path}" for each in model.collections],
            "values": [f"{each.name}: {each.type}" for each in model.values],
            "views": [f"{each.name}: {each.screen}" for each in model.views],
        }
        page = page_of([entries[name].model_dump(mode="json")] if name else lines[part], offset)
        mend = [each.name for each in model.needs_mending]
        listed = model.collections if (part, name, offset) == ("operations", None, 0) else ()
        fields = {each.name: " ".join(field.name for field in each.fields) for each in listed}
        return ModelPage(**vars(page), file=f"{FOLDER}/{model.app}.json", fields=fields, needs_mending=mend)

    def try_operation(
        self,
        app: App,
        operation: str,
        arguments: Annotated[
            dict[str, Any] | None, Field(description="A record by its id or title, a day as YYYY-MM-DD.")
        ] = None,
    ) -> Tried:
        """Do an operation of app_model on a pristine phone. Gives the steps that it took, and the changes."""
        from taskkit.api.model import try_operation

        check_inside(self._layout, app)
        done = try_operation(app, operation, arguments, **self._place)
        return Tried(
            **done.model_dump(include={"worked", "problem"}),
            start={path: abridged(value) for path, value in done.start.items()},
            steps=[step.to_step().to_json() for step in done.steps],
            changes={each.path: abridged(each.after) for each in done.changes},
        )

    def add_operation(self, name: Annotated[str, Field(description="Such as rename_playlist.")]) -> ModelPage:
        """Learn an operation from the steps taken on the open phone, and keep it in the app's model."""
        from taskkit.api.model import add_operation

        app, steps = self._recording.steps_taken()
        add_operation(app, name, steps, **self._place)
        return self.app_model(app, name=name)
