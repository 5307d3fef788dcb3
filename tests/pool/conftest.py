import pytest


@pytest.fixture(scope="module", autouse=True)
def cache_in_each_workspace():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TASKKIT_CACHE_DIR", raising=False)
        yield
