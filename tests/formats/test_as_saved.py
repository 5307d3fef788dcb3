"""Each file, saved in each odd way, gives what the clean one gives, or a message that names the cause."""

import re

import pytest

from taskkit import TaskkitError
from tests.formats.readers import READERS, copy_of_samples

COMMENTS = {".json": "//", ".jsonl": "//", ".ts": "//", ".toml": "#", ".py": "#", ".txt": "#"}


def with_trailing_commas(text, suffix):
    return re.sub(r'([\w"\]}])(\n\s*[\]}])', r"\1,\2", text).replace("}\n{", "},\n{")


# Each gives the new bytes from the clean text.
WAYS = {
    "BOM": lambda text, suffix: text.encode("utf-8-sig"),
    "CRLF": lambda text, suffix: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text, suffix: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text, suffix: text.encode("utf-16-le"),
    "GBK": lambda text, suffix: f"{text}{COMMENTS[suffix]} 备注\n".encode("gbk", "replace"),
    "comments": lambda text, suffix: f"{COMMENTS[suffix]} 备注 it's {{\"mine\n{text}".encode(),
    "trailing commas": lambda text, suffix: with_trailing_commas(text, suffix).encode(),
    "blank lines": lambda text, suffix: ("\n \n" + text.replace("\n", "\n\n") + "\t\n").encode(),
    "no last line end": lambda text, suffix: text.rstrip().encode(),
}


@pytest.fixture
def root(tmp_path):
    return copy_of_samples(tmp_path / "我的 work space")


def check(name, root, file, cause):
    read, expected = READERS[name]
    try:
        assert read(root, file) == expected
    except TaskkitError as error:
        assert cause, error
        assert file.name in str(error)
        assert re.search(cause, str(error))


@pytest.mark.parametrize("name", READERS)
def test_its_content(name, root, subtests):
    file = root / name
    clean = file.read_text(encoding="utf-8")
    for way, saved in WAYS.items():
        with subtests.test(way):
            file.write_bytes(saved(clean, file.suffix))
            is_refusable = way in ("UTF-16 without a mark", "GBK") or (way, file.suffix) == ("UTF-16", ".py")
            check(name, root, file, "UTF-8" if is_refusable else None)


@pytest.mark.parametrize("name", READERS)
def test_an_extension_in_capitals(name, root):
    file = root / name
    check(name, root, file.rename(file.with_suffix(file.suffix.upper())), r"\.py\b" * (file.suffix == ".py"))
