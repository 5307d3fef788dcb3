import pytest

from tests.faults.house import build_house


@pytest.fixture(autouse=True)
def cache_in_each_workspace(monkeypatch):
    monkeypatch.delenv("TASKKIT_CACHE_DIR", raising=False)


@pytest.fixture
def house(tmp_path):
    return build_house(tmp_path / "house")
