import os
import stat
import threading

import pytest

from taskkit import TaskkitError
from taskkit.base.files import keep_in_cache, rewrite, write_atomic
from taskkit.base.locks import turn_at


@pytest.fixture
def linked(tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "real").chmod(0o750)
    (tmp_path / "link").symlink_to("real")
    return tmp_path / "link"


def test_a_replaced_file_keeps_its_mode_and_its_links(linked):
    write_atomic(linked, "new", overwrite=True)
    rewrite(linked, b"new", b"newer")
    assert (linked.is_symlink(), stat.S_IMODE(linked.stat().st_mode)) == (True, 0o750)
    assert linked.with_name("real").read_text() == "newer"


def test_a_link_in_the_cache_is_not_followed(linked):
    assert keep_in_cache(linked, "new")
    assert linked.with_name("real").read_text() == "old"


def test_an_edit_does_not_replace_what_someone_else_has_saved(linked):
    with pytest.raises(TaskkitError, match="it changed"):
        rewrite(linked, b"older", b"new")
    assert linked.read_text() == "old"
    assert sorted(file.name for file in linked.parent.iterdir()) == ["link", "real"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe, heard = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: heard.append(pipe.read_text()), daemon=True)
    reader.start()
    write_atomic(pipe, "report", overwrite=True)
    reader.join(10)
    assert (heard, pipe.is_fifo()) == (["report"], True)


def test_the_second_to_come_says_that_it_waits_and_then_has_its_turn(tmp_path):
    events, is_waiting = [], threading.Event()

    def second():
        with turn_at(tmp_path / "lock", lambda _: is_waiting.set(), "another export"):
            events.append("second")

    with turn_at(tmp_path / "lock", events.append, "another export"):
        (thread := threading.Thread(target=second)).start()
        assert is_waiting.wait(10)
        events.append("first")
    thread.join(10)
    assert events == ["first", "second"]
