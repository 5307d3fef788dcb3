import re

import taskkit.sdk
from tests.docs.manual import section

PAGE = section("docs/sdk.md", "Task classes")


def test_the_examples_run():
    examples = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert examples
    exec("\n".join(examples), {"__name__": "examples"})


def test_every_public_name_is_documented():
    assert [name for name in taskkit.sdk.__all__ if f"`{name}" not in PAGE] == []
