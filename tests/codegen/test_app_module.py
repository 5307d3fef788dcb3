import pytest

from taskkit.base.errors import TaskkitError
from taskkit.program.codegen.app_module import AppModule
from taskkit.workspace.dialect import Accessor, Dialect

DIALECT = Dialect("taskkit.sdk", "taskkit.sdk", "..")
OWN = "\ufeff# mine\r\nfrom taskkit.sdk import BaseApp\r\n\r\nLIMIT=3 #odd\r\nclass Notes(BaseApp): pass\r\n"


def loaded(helpers):
    namespace = {}
    exec(compile(helpers.content, "app.py", "exec"), namespace)
    return namespace


def test_what_the_user_wrote_stays(tmp_path):
    (tmp_path / "app.py").write_bytes(OWN.encode())
    helpers = AppModule(tmp_path / "app.py", DIALECT)
    assert (helpers.accessor("notes"), helpers.content) == ("Notes", None)
    assert helpers.accessor("clock") == "Clock"
    assert helpers.content.startswith(OWN.encode())
    assert b"\n" not in helpers.content.replace(b"\r\n", b"")
    module = loaded(helpers)
    assert (module["LIMIT"], module["Clock"].__bases__) == (3, module["Notes"].__bases__)


def test_the_accessor_extends_the_apps_own(tmp_path):
    dialect = Dialect("taskkit.sdk", "taskkit.sdk", "..", {"notes": Accessor("collections", "Counter")})
    helpers = AppModule(tmp_path / "app.py", dialect)
    assert helpers.accessor("notes") == "Counter"
    assert loaded(helpers)["Counter"]("aab").most_common(1) == [("a", 2)]


def test_a_broken_file_is_named_with_its_line(tmp_path):
    (tmp_path / "app.py").write_text("x = 1\nclass (\n")
    with pytest.raises(TaskkitError, match=r"app.py:2: not valid Python"):
        AppModule(tmp_path / "app.py", DIALECT).accessor("notes")
