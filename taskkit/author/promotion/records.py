"""Ledgers and splits, which name a task by its id."""

from __future__ import annotations

import re
from pathlib import Path

from taskkit.author.promotion.changes import Changes
from taskkit.base.files import encoding_of, read_text, saved_like
from taskkit.lint.splits import is_as_written, split_text
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import ledger_files, ledger_text, read_ledger


def follow_new_id(layout: Layout, changes: Changes, old: str, new: str) -> None:
    for file in sorted(conventions_of(layout).splits_folder.glob("*")):
        if file.suffix.lower() == ".txt" and file.is_file():
            _follow_in_split(file, changes, old, new)
    for file in ledger_files(layout):
        before, ledger = changes.read(file), read_ledger(file.parent)
        for name, entry in ledger.tasks.items():
            if before and old in (entry.promoted_to, f"{file.parent.name}.{name}"):
                entry.promoted_to, entry.failure = new, None
                changes.write(file, saved_like(before, ledger_text(ledger)))


def _follow_in_split(file: Path, changes: Changes, old: str, new: str) -> None:
    before, text = changes.read(file) or b"", read_text(file)
    line = re.compile(rf"(^\ufeff?[ \t]*|[\r\n][ \t]*){re.escape(old)}(?=[ \t]*(?:[#\r\n]|$))", re.IGNORECASE)
    if not line.search(text):
        return
    if is_as_written(file):  # it stays so, and `generate` goes on keeping it up to date
        tasks = sorted(new if task == old else task for task in text.split("\n")[1:] if task)
        changes.write(file, saved_like(before, split_text(tasks)))
    else:
        encoding = encoding_of(before)
        changes.write(file, line.sub(lambda match: match[1] + new, before.decode(encoding)).encode(encoding))
