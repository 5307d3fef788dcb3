"""The time zone of a worker's process."""

from __future__ import annotations

import os
from pathlib import Path

_OFFSETS = {"Asia/Shanghai": "CST-8", "Pacific/Honolulu": "HST10"}


def tz_setting(zone: str) -> str:
    """The value of TZ for `zone`. Windows and slim containers lack its file, and would silently take UTC."""
    folder = Path(os.environ.get("TZDIR") or "/usr/share/zoneinfo")
    return zone if (folder / zone).is_file() else _OFFSETS[zone]
