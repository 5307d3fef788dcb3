"""Running a declaration's `filterFn` in QuickJS, which reaches no file, network or process."""

from __future__ import annotations

import json
import time
from functools import cached_property
from typing import Any

from taskkit.base.installation import install_remedy
from taskkit.source.gaps import UNKNOWN, Incomplete

SECONDS_PER_FILTER = 2.0
MEMORY_BYTES = 128 * 1024 * 1024

_HOLE, _OPEN = "\x01unknown", "\x01incomplete"

# Reading what is unknown spoils the verdict, even if the filter catches the exception.
_RUNNER = """(source, dataText, HOLE, OPEN) => {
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
  const data = JSON.parse(dataText, guard);
  const filter = (0, eval)(`(${source}\\n)`);
  return (itemText) => {
    spoilt = false;
    try {
      const kept = Boolean(filter(JSON.parse(`[${itemText}]`, guard)[0], data));
      return spoilt ? unknown() : kept;
    } catch (error) {
      return String(error).slice(0, 200).toWellFormed();
    }
  };
}"""


class Sandbox:
    """Runs filters on one app's data. `problems` says, once each, why a verdict is unknown."""

    def __init__(self, data: Any) -> None:
        self._data = data
        self._filters: dict[str, _Filter] = {}

    @property
    def problems(self) -> list[str]:
        return sorted({known.problem for known in self._filters.values() if known.problem})

    def keeps(self, source: object, items: list[Any]) -> list[bool | None]:
        """For each item, whether the filter keeps it, or None if that cannot be told."""
        if not source or not items:
            return [None if item is UNKNOWN else True for item in items]
        code = str(source)
        if code not in self._filters:
            self._filters[code] = _Filter(code, self._data_text)
        return [self._filters[code].keeps(json.dumps(_encoded(item))) for item in items]

    @cached_property
    def _data_text(self) -> str:
        return json.dumps(_encoded(self._data))


class _Filter:
    """One function in an engine of its own, with one allowance of time for all its items."""

    def __init__(self, code: str, data_text: str) -> None:
        self.problem: str | None = None
        self._code = code
        self._verdicts: dict[str, bool | None] = {}
        self._seconds_left = SECONDS_PER_FILTER
        self._function: Any = None
        try:
            import quickjs  # type: ignore[import-untyped]
        except ImportError:
            self.problem = (
                "filterFn needs the js extra, so its items are kept and marked unknown. "
                + install_remedy("js")
            )
            return
        self._errors = (quickjs.JSException, ValueError, MemoryError)
        self._engine = quickjs.Context()
        self._engine.set_memory_limit(MEMORY_BYTES)
        self._function = self._call(self._engine.eval(_RUNNER), code, data_text, _HOLE, _OPEN)

    def keeps(self, item_text: str) -> bool | None:
        if item_text not in self._verdicts and self._function is not None:
            verdict = self._call(self._function, item_text)
            if isinstance(verdict, str):
                self._complain(verdict)
            self._verdicts[item_text] = verdict if isinstance(verdict, bool) else None
        return self._verdicts.get(item_text)

    def _call(self, function: Any, *arguments: str) -> Any:
        # Processor time, as QuickJS counts it, so that a busy machine gives the same verdicts.
        started = time.process_time()
        self._engine.set_time_limit(max(self._seconds_left, 0.001))
        try:
            return function(*arguments)
        except self._errors as error:
            self._complain(str(error))
            return None
        finally:
            self._seconds_left -= time.process_time() - started
            if self._seconds_left <= 0:
                self._function = None
                self._complain(f"it passed the limit of {SECONDS_PER_FILTER:g} seconds")

    def _complain(self, error: str) -> None:
        cause = error.strip().partition("\n")[0]
        if cause in ("InternalError: out of memory", "null"):  # null: no room was left even for the error
            cause = f"it passed the limit of {MEMORY_BYTES >> 20} MiB"
        excerpt = " ".join(self._code.split())[:60]
        self.problem = f"filterFn `{excerpt}` failed, so items are kept and marked unknown: {cause}"


def _encoded(value: Any) -> Any:
    if isinstance(value, dict):
        fields = {key: _encoded(inner) for key, inner in value.items()}
        return {**fields, _OPEN: True} if isinstance(value, Incomplete) else fields
    if isinstance(value, list):
        return [_encoded(inner) for inner in value]
    return _HOLE if value is UNKNOWN else value
