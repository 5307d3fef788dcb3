import copy

import pytest

from tests.nav.samples import GARDEN


@pytest.fixture
def garden():
    return copy.deepcopy(GARDEN)
