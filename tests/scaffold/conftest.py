from pathlib import Path

import pytest


@pytest.fixture
def bare_checkout(tmp_path):
    """The least that is taken for a MobileGym checkout."""
    root = tmp_path / "checkout"
    for folder in ("bench_env/task", "apps"):
        (root / folder).mkdir(parents=True)
    return root


@pytest.fixture(params=["alone", "checkout"])
def either(request, tmp_path):
    return request.getfixturevalue("bare_checkout") if request.param == "checkout" else tmp_path


@pytest.fixture(scope="session")
def library():
    """A declaration with every kind of control, and of slip."""
    return Path(__file__).with_name("library.json")


@pytest.fixture
def contents():
    return lambda root: {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}
