import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = Path(__file__).resolve().parents[2]
DATA_FOLDERS = ("schemas", "apps_nav", "generators", "webapp")


def files_of(folder):
    paths = (path for path in (PROJECT / folder).rglob("*") if path.is_file())
    names = (path.relative_to(PROJECT).as_posix() for path in paths)
    return {name for name in names if not re.search(r"/(\.|__pycache__/)", name)}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    out = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", out]
    subprocess.run(command, cwd=PROJECT, check=True)
    with zipfile.ZipFile(next(out.glob("*.whl"))) as archive:
        yield archive


@pytest.mark.parametrize("folder", DATA_FOLDERS)
def test_data_folder_is_inside_the_package(wheel, folder):
    expected = {f"taskkit/_data/{name}" for name in files_of(folder)}
    assert expected
    assert expected - set(wheel.namelist()) == set()


def test_source_and_the_scripts_of_the_driver_are_there(wheel):
    source = files_of("taskkit")
    assert any(name.startswith("taskkit/phone/") and name.endswith(".js") for name in source)
    assert source - set(wheel.namelist()) == set()


def test_nothing_is_installed_beside_the_package(wheel):
    tops = {name.partition("/")[0] for name in wheel.namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"taskkit"}


def test_unpacked_wheel_finds_its_own_data(wheel, tmp_path):
    wheel.extractall(tmp_path)
    code = "from taskkit.base.resources import bundled; print(bundled('webapp'))"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert Path(found.strip()) == tmp_path.resolve() / "taskkit/_data/webapp"


def test_every_dependency_has_a_pin_that_fits():
    lines = (PROJECT / "constraints.txt").read_text().splitlines()
    pairs = (line.split("==") for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pairs}
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    for needed in map(Requirement, project["dependencies"] + extras["dev"] + extras["mobilegym"]):
        assert pins[canonicalize_name(needed.name)] in needed.specifier, needed


def test_unpacked_wheel_proves_a_task_in_an_empty_folder(wheel, tmp_path, run):
    wheel.extractall(tmp_path / "site")
    (tmp_path / "empty").mkdir()
    arguments = ("new-task", "wechat", "--seeds", "1")
    result = run(*arguments, cwd=tmp_path / "empty", env={"PYTHONPATH": str(tmp_path / "site")})
    assert result.returncode == 0, result.stderr
    assert "proven" in result.stdout
