"""A workspace on a disk that is really full or read-only: a mount in a namespace of the test's own."""

import json
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.faults.house import TASK, files_of
from tests.faults.test_interruptions import FIXABLE

MOUNTS = {
    "full": ("head -c 2M /dev/zero > filler 2>/dev/null", "No space left on device"),
    "read-only": ('mount -o remount,bind,ro "$PWD"', "Read-only file system"),
}


@pytest.fixture(scope="module", autouse=True)
def can_mount():
    command = ["unshare", "-rm", "mount", "-t", "tmpfs", "none", "/mnt"]
    if not shutil.which("unshare") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("needs Linux and the right to mount in a namespace")


def run_on(disk, house, lines):
    """Each command's status, output and errors, and the files that are there afterwards."""
    outside = house.parent
    (outside / "disk").mkdir()
    script = ["mount -t tmpfs -o size=1m none disk && cp -r house/. disk && cd disk || exit", MOUNTS[disk][0]]
    for at, line in enumerate(lines):
        script.append(f"{shlex.quote(sys.executable)} -m taskkit {line} >../{at}.out 2>../{at}.err")
        script.append(f"echo $? >../{at}.status")
    script.append("cp -r . ../after && rm -f ../after/filler")
    subprocess.run(["unshare", "-rm", "sh", "-c", "\n".join(script)], cwd=outside, check=True, timeout=300)
    kinds = ("status", "out", "err")
    ended = [[(outside / f"{at}.{kind}").read_text().strip() for kind in kinds] for at in range(len(lines))]
    return ended, files_of(outside / "after")


@pytest.mark.parametrize("disk", ["full", pytest.param("read-only", marks=pytest.mark.slow)])
def test_what_only_reads_gives_its_result_and_the_rest_a_clear_error(disk, house, is_slow_run):
    (house / "tasks/own/defs/Lamp.py").write_text(TASK.format(name="Lamp", device="lamp", judged="fan"))
    (house / "tasks/own/defs/Turn.py").write_text(FIXABLE.format(name="Turn"))
    writers = ["lint --write-baseline", "new-app pantry", "init"]
    in_a_browser = ["generate hall --seeds 1", "export demos Fan -o demos", "crawl hall", "new-task hall"]
    writers += [*in_a_browser, "draw hall -o a.dot"] * is_slow_run
    readers = ["validate Fan Lamp --seeds 1 -j1 --format json", "lint --fix --select TK301"]

    (validated, fixed, *refused), files = run_on(disk, house, [*readers, *writers])
    assert [task["verdict"] for task in json.loads(validated[1])["tasks"]] == ["proven", "faulty"]
    assert (validated[0], fixed[0]) == ("1", "1")
    assert "Turn.py was not fixed" in fixed[1] + fixed[2]
    for line, (status, _, errors) in zip(writers, refused, strict=True):
        assert (status, MOUNTS[disk][1] in errors, "Traceback" in errors) == ("2", True, False), (
            line,
            errors,
        )
    assert files == files_of(house)
