"""From the rows of each instance to a file for each split."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from taskkit.episodes.export.order import VERSION, Kind, Row, SplitFile
from taskkit.episodes.export.sides import TRAIN
from taskkit.episodes.export.task_set import REWARD_FILE, parquet_of, reward_module
from taskkit.episodes.export.trainer_demos import demos_parquet
from taskkit.workspace.layout import Layout

LICENCE_NOTE = (
    "MobileGym's app content, which screenshots and instructions show, is licensed for non-commercial use "
    "(CC BY-NC 4.0; see LICENSE-DATA in its checkout)."
)

_TITLES = {"demos": "Demonstrations", "grounding": "Grounding pairs", "tasks": "Task set"}


def assemble(
    layout: Layout, folder: Path, kind: Kind, parts: Mapping[str, Sequence[list[Row]]]
) -> tuple[dict[str, bytes], dict[str, SplitFile]]:
    """`parts` has the rows of each instance, by split."""
    files, summary, loaded, seen = {}, {}, {}, set[str]()
    for split in sorted(parts, key=lambda name: (name != TRAIN, name)):
        rows = [
            row for part in parts[split] for row in (_unseen(part, seen) if kind == "grounding" else part)
        ]
        if rows:
            name = f"{split}.parquet" if kind == "tasks" else f"{split}.jsonl"
            files[name] = parquet_of(rows, split) if kind == "tasks" else _json_lines(rows)
            summary[split] = SplitFile(file=name, rows=len(rows), instances=len(parts[split]))
            loaded[split] = name
            if kind == "demos" and find_spec("pyarrow"):
                loaded[split] = f"{split}.parquet"
                files[loaded[split]] = demos_parquet(rows, folder)
    files["README.md"] = _card(layout, kind, loaded).encode()
    if kind == "tasks":
        files[REWARD_FILE] = reward_module(layout.root, folder).encode()
    return files, summary


def _unseen(part: list[Row], seen: set[str]) -> list[Row]:
    """Each screenshot once, so that none of the training split's is tested on."""
    rows = [row for row in part if row["image"] not in seen]
    seen.update(row["image"] for row in rows)
    return rows


def _json_lines(rows: Iterable[Row]) -> bytes:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode(errors="replace")


def _card(layout: Layout, kind: Kind, splits: Mapping[str, str]) -> str:
    """`datasets` finds the splits by its head."""
    listed = [
        f"      - {{split: {json.dumps(name)}, path: {json.dumps(each)}}}" for name, each in splits.items()
    ]
    licence = ["license: cc-by-nc-4.0"] * layout.is_checkout
    head = ["---", *licence, "configs:", "  - config_name: default", "    data_files:", *listed, "---"]
    body = [f"# {_TITLES[kind]}", f"Written by `taskkit export {kind}`, format version {VERSION}."]
    return "\n\n".join(["\n".join(head), *body, *[LICENCE_NOTE] * layout.is_checkout]) + "\n"
