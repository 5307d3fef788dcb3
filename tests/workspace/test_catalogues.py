"""The long lists of an app's data files, and its English locale."""

import json

import pytest

from taskkit import TaskkitError
from taskkit.program.types import MAX_DATA_RECORDS
from taskkit.workspace.apps import App
from taskkit.workspace.catalogues import KNOWN_RECORDS, catalogues_of

POSTS = [{"id": f"p{at}", "title": f"Post {at}", "replies": [{"id": "r"}]} for at in range(1000)]


def app_with(folder, name, text):
    (folder / name).parent.mkdir()
    (folder / name).write_text(text, encoding="utf-8-sig")
    return App("board", "论坛", "zh", folder, None, english_name="Board")


@pytest.mark.parametrize("content", [POSTS, {"posts": POSTS}, {each["id"]: each for each in POSTS}])
def test_a_catalogue_gives_its_first_records_but_too_many_to_pass_for_the_whole(tmp_path, content):
    (posts,) = catalogues_of(app_with(tmp_path, "data/posts.json", json.dumps(content))).values()
    assert posts[0] == {"id": "p0", "title": "Post 0"}
    assert len(posts) == KNOWN_RECORDS > MAX_DATA_RECORDS


def test_a_name_that_comes_again_later_is_still_seen_twice(tmp_path):
    app = app_with(tmp_path, "data/posts.json", json.dumps([*POSTS, {"id": "late", "title": "Post 3"}]))
    assert [each["id"] for each in catalogues_of(app)["posts"] if each["title"] == "Post 3"] == ["p3", "late"]


def test_a_broken_catalogue_is_named_with_its_line(tmp_path):
    with pytest.raises(TaskkitError, match=r"posts\.json:2"):
        catalogues_of(app_with(tmp_path, "data/posts.json", json.dumps(POSTS) + "\n]"))


def test_only_an_app_with_english_words_has_that_locale(tmp_path):
    app = app_with(tmp_path, "res/strings.en.ts", "")
    english = app.in_locale("en")
    assert (english.name, english.language, english.stem) == ("Board", "en", "board.en")
    assert app.in_locale("zh") is app
    (tmp_path / "res/strings.en.ts").unlink()
    assert app.in_locale("en") is app
