"""What `side-effect` takes for harm in a run that does more than the right one."""

import pytest

from taskkit.phone.steps import Step
from taskkit.proof.episode import open_episode
from taskkit.proof.probes.side_effect import _beyond_the_job
from taskkit.proof.runs import take
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool.worker import Worker

TASKS = """from taskkit.sdk import CriteriaTask


class Any(CriteriaTask):
    templates = ["Do something in the shop"]
    apps = ["shop"]
    criteria = {"items[id=i1].favorite": True}
"""
HOME = Step("system.back", {"page": "/"})


def search(words):
    typing = Step("search.query.input", {"value": words})
    return [Step("search.open"), typing, Step("search.query.submit"), HOME]


def favour(item):
    return [Step("item.open", {"itemId": item}), Step("item.favorite.toggle"), HOME]


PAIRS = {
    "a search": (favour("i1"), [*search("rope"), *favour("i1")]),
    "a search and harm": (favour("i1"), [*search("rope"), *favour("i2"), *favour("i1")]),
    "harm in place of searches": ([*search("rope"), *search("tea")], favour("i2")),
}


async def harm_in_each(session, task):
    found = {}
    for name, pair in PAIRS.items():
        runs = []
        for steps in pair:
            async with open_episode(session, task, 0) as episode:
                runs.append(await take(episode, steps))
        assert all(each.replay.ok for each in runs)
        found[name] = _beyond_the_job(*runs)
    return found


@pytest.fixture(scope="module")
def harm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("harm")
    (folder / "tasks" / "own").mkdir(parents=True)
    (folder / "tasks" / "own" / "tasks.py").write_text(TASKS)
    layout = find_layout(folder)
    with Worker(layout) as worker:
        return worker.run(
            harm_in_each, next(each for each in Catalog(layout).tasks() if each.id == "own.Any")
        )


def test_a_search_is_no_harm(harm):
    assert harm["a search"] == ""


@pytest.mark.parametrize("name", ["a search and harm", "harm in place of searches"])
def test_a_search_in_either_run_hides_no_harm(harm, name):
    assert harm[name].startswith("sets apps.shop.items[id=i2].favorite to ")
    assert "searchHistory" not in harm[name]
