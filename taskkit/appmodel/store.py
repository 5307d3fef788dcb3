"""A model's file in the workspace: `app_models/<app>.json`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from taskkit.appmodel.file_checks import check_model
from taskkit.appmodel.format import AppModel
from taskkit.appmodel.words import cues_of
from taskkit.base.files import in_any_case, read_text, rewrite, write_atomic
from taskkit.base.jsonfile import parse_document, validate
from taskkit.workspace.apps import App
from taskkit.workspace.layout import Layout

FOLDER = "app_models"

_WIDTH = 120


@dataclass(frozen=True)
class ModelFile:
    path: Path
    model: AppModel | None = None
    content: bytes = b""
    """As it was read, so that an edit made while the app is learnt is not written over."""
    has_comments: bool = False

    @classmethod
    def of(cls, layout: Layout, app: App) -> ModelFile:
        path = in_any_case(layout.root / FOLDER / f"{app.stem}.json")
        if not path.exists():
            return cls(path)
        text = read_text(path)
        document = parse_document(text, path)
        model = validate(document, AppModel)
        check_model(document, model, app.id, cues_of(layout, app).kinds)
        return cls(path, model, path.read_bytes(), not _is_plain_json(text))

    def write(self, model: AppModel) -> Path | None:
        """Gives the copy that it makes of the old file, if that holds something that the new one cannot."""
        content = f"{readable_json(model.model_dump(mode='json'))}\n".encode()
        if self.model is None:
            write_atomic(self.path, content)
        if self.model is None or self.model == model:
            return None
        copy = None
        is_edited = self.model.digest not in (None, self.model.sealed().digest)
        if self.has_comments or (is_edited and self.model.digest != model.digest):
            names = (self.path.with_suffix(f".json.orig{number or ''}") for number in count())
            copy = next(name for name in names if not name.exists())
            write_atomic(copy, self.content)
        rewrite(self.path, self.content, content)
        return copy


def readable_json(value: Any, indent: str = "", lead: int = 0) -> str:
    """Whatever fits stands on one line, so that a step or a field is one line of a diff."""
    line = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or not value or len(indent) + lead + len(line) <= _WIDTH:
        return line
    inner = f"{indent}  "
    keys = [f"{json.dumps(key, ensure_ascii=False)}: " for key in value] if isinstance(value, dict) else []
    items = zip(keys, value.values(), strict=True) if isinstance(value, dict) else (("", v) for v in value)
    lines = ",\n".join(f"{inner}{key}{readable_json(item, inner, len(key))}" for key, item in items)
    return f"{line[0]}\n{lines}\n{indent}{line[-1]}"


def _is_plain_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True
