"""Running a declaration's `filterFn` in QuickJS, which reaches no file, network or process."""

from __future__ import annotations

import json
from functools import cached_property
from typing import Any

from taskkit.nav.data.refs import UNKNOWN, Incomplete

SECONDS_PER_FILTER = 1.0
MEMORY_BYTES = 128 * 1024 * 1024

_HOLE, _OPEN = "\x01unknown", "\x01incomplete"

# Reading what is unknown spoils the verdict, even if the filter catches the exception.
_RUNNER = """(source, dataText, itemsText, HOLE, OPEN) => {
  let spoilt = false;
  const unknown = () => { spoilt = true; throw new Error('it reads data that is unknown'); };
  const guard = (_, value) => {
    if (value === null || typeof value !== 'object') return value;
    for (const key of Object.keys(value)) {
      if (value[key] === HOLE) Object.defineProperty(value, key, { get: unknown });
    }
    if (!value[OPEN]) return Object.freeze(value);
    delete value[OPEN];
    return new Proxy(Object.freeze(value), {
      get: (known, key) => (key in known || typeof key === 'symbol' ? known[key] : unknown()),
      has: (known, key) => key in known || unknown(),
      ownKeys: unknown,
    });
  };
  const data = JSON.parse(dataText, guard), items = JSON.parse(itemsText, guard);
  const filter = (0, eval)(`(${source}\\n)`);
  const verdicts = [];
  for (let index = 0; index < items.length; index++) {
    spoilt = false;
    try {
      const kept = Boolean(filter(items[index], data));
      verdicts.push(spoilt ? unknown() : kept);
    } catch (error) {
      verdicts.push(String(error));
    }
  }
  return JSON.stringify(verdicts);
}"""


class Sandbox:
    """Runs filters on one app's data. `problems` says, once each, why a verdict is unknown."""

    def __init__(self, data: Any) -> None:
        self._data = data
        self._verdicts: dict[tuple[str, str], bool | None] = {}
        self._broken: set[str] = set()
        self.problems: set[str] = set()

    def keeps(self, source: object, items: list[Any]) -> list[bool | None]:
        """For each item, whether the filter keeps it, or None if that cannot be told."""
        if not source:
            return [None if item is UNKNOWN else True for item in items]
        code = str(source)
        texts = [json.dumps(_encoded(item)) for item in items]
        new = [text for text in dict.fromkeys(texts) if (code, text) not in self._verdicts]
        if new and code not in self._broken:
            self._verdicts |= zip(((code, text) for text in new), self._run(code, new), strict=False)
        return [self._verdicts.get((code, text)) for text in texts]

    @cached_property
    def _data_text(self) -> str:
        return json.dumps(_encoded(self._data))

    def _run(self, code: str, items: list[str]) -> list[bool | None]:
        try:
            import quickjs
        except ImportError:
            self.problems.add(
                "filterFn needs the js extra, so its items are kept and marked unknown. "
                "Install it with: pip install 'gui-taskkit[js]'"
            )
            return []
        context = quickjs.Context()
        context.set_memory_limit(MEMORY_BYTES)
        context.set_time_limit(SECONDS_PER_FILTER)
        try:
            answer = context.eval(_RUNNER)(code, self._data_text, f"[{','.join(items)}]", _HOLE, _OPEN)
            verdicts = list(json.loads(answer))
        except (quickjs.JSException, ValueError, TypeError, MemoryError) as error:
            self._broken.add(code)
            self._complain(code, str(error))
            return []
        for verdict in verdicts:
            if not isinstance(verdict, bool):
                self._complain(code, str(verdict))
        return [verdict if isinstance(verdict, bool) else None for verdict in verdicts]

    def _complain(self, code: str, error: str) -> None:
        cause = error.strip().partition("\n")[0][:200]
        if cause == "InternalError: interrupted":
            cause = f"it passed the limit of {SECONDS_PER_FILTER:g} s"
        elif cause in ("InternalError: out of memory", "null"):
            cause = f"it passed the limit of {MEMORY_BYTES >> 20} MiB"
        excerpt = " ".join(code.split())[:60]
        self.problems.add(f"filterFn `{excerpt}` failed, so items are kept and marked unknown: {cause}")


def _encoded(value: Any) -> Any:
    if isinstance(value, dict):
        fields = {key: _encoded(inner) for key, inner in value.items()}
        return {**fields, _OPEN: True} if isinstance(value, Incomplete) else fields
    if isinstance(value, list):
        return [_encoded(inner) for inner in value]
    return _HOLE if value is UNKNOWN else value
