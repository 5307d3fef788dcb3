"""How MobileGym reads the paths that may change."""

import re

from taskkit.lint.tasks.state_paths import WrittenPath, written_paths
from taskkit.lint.tasks.state_trace import Pick
from taskkit.nav.written_steps import has_placeholder
from taskkit.state.paths import AnyItem, Index, Key, Segment


def is_allowed(path: WrittenPath) -> bool:
    """Whether `expected_changes` covers the path, or may."""
    task = path.task
    declared = task.attribute("expected_changes")
    if task.is_opaque or task.method("get_expected_changes") or (declared and not declared.known):
        return True
    for other in written_paths(task, "expected_changes", "always_ignore"):
        pairs = zip(other.segments, path.segments, strict=False)
        if other is not path and other.segments and all(_may_cover(*pair) for pair in pairs):
            return True
    return False


def _may_cover(allowed: Segment, changed: Segment) -> bool:
    if isinstance(allowed, Key):
        return allowed == changed or has_placeholder(allowed.name)
    return not isinstance(allowed, Index | AnyItem)


def unmatched_pick(picks: list[Pick], kind: type) -> Pick | None:
    """The first segment of this kind that counts positions in a list which is diffed by identity."""
    return next((pick for pick in picks if isinstance(pick.segment, kind) and pick.identity), None)


def has_stray_colon(text: str) -> bool:
    """Whether what comes before the first colon is no app's id, and no placeholder for one."""
    return ":" in text and not re.match(r"(?:[A-Za-z_][\w-]*|\{\w+\}):(?!\s)", text)
