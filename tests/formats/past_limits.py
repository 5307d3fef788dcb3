"""Reads files that are too large or too deep, with memory and time capped, and prints each refusal."""

import json
import resource
import sys
from pathlib import Path

from taskkit import TaskkitError
from tests.formats.readers import READERS, copy_of_samples

DEEP = "[" * 200_000 + "]" * 200_000
NESTED = {
    ".json": f'{{"version": 1, "a": {DEEP}}}',
    ".jsonl": f'{{"version": 1, "a": {DEEP}}}\n',
    ".toml": f"a = {DEEP}",
    ".ts": f"export const NAVIGATION_DECLARATION = {{ routes: {DEEP} }};",
    ".py": f"SOLUTIONS = {DEEP}",
}
DOUBLING = "".join(f"const a{number + 1} = [...a{number}, ...a{number}];\n" for number in range(60))
SWELLING = {".ts": f"const a0 = [1];\n{DOUBLING}export const NAVIGATION_DECLARATION = {{ routes: a60 }};"}


def refusal(name, root):
    try:
        return f"accepted: {READERS[name][0](root, root / name)}"
    except TaskkitError as error:
        return str(error)


def refusals(root):
    for name in READERS:
        file = root / name
        clean = file.read_bytes()
        with file.open("ab") as stream:
            stream.truncate(8 << 30)
        yield f"{name}, large", refusal(name, root)
        for way, texts in (("deep", NESTED), ("swelling", SWELLING)):
            if file.suffix in texts:
                file.write_text(texts[file.suffix])
                yield f"{name}, {way}", refusal(name, root)
        file.write_bytes(clean)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    print(json.dumps(dict(refusals(copy_of_samples(Path(sys.argv[1]))))))
