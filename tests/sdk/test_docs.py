import re
from pathlib import Path

import taskkit.sdk

PAGE = (Path(__file__).parents[2] / "docs" / "sdk.md").read_text(encoding="utf-8")


def test_the_examples_run():
    examples = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert examples
    exec("\n".join(examples), {"__name__": "examples"})


def test_every_public_name_is_documented():
    assert [name for name in taskkit.sdk.__all__ if f"`{name}" not in PAGE] == []
