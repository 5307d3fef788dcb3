import json
import re
import subprocess
import sys
from pathlib import Path

from tests.formats.readers import READERS


def test_what_is_past_a_limit_is_refused_by_name_under_a_cap_on_memory_and_time(tmp_path):
    command = [sys.executable, "-m", "tests.formats.past_limits", tmp_path / "workspace"]
    ended = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr[-2000:]
    refusals = json.loads(ended.stdout)
    assert len(refusals) >= 2 * len(READERS)
    for case, message in refusals.items():
        assert Path(case.partition(",")[0]).name in message, case
        assert re.search("limit|nested", message), case
        assert len(message) < 1000, case
