import pytest

from taskkit.cli.main import main


@pytest.fixture
def command(capsys, tmp_path):
    """Run a command in this process, by default in an empty workspace. Gives status, stdout and stderr."""

    def run_command(*arguments, workspace=tmp_path):
        with pytest.raises(SystemExit) as ended:
            main(["-C", str(workspace), *map(str, arguments)])
        return ended.value.code, *capsys.readouterr()

    return run_command
