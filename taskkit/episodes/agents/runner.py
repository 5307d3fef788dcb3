"""Playing many episodes at once. Each has a thread, which mostly waits for the model or for its phone."""

from __future__ import annotations

import queue
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.episodes.agents.agent import Agent, AgentMaker, Screen
from taskkit.episodes.agents.endpoint import Endpoint, Model, Outage, Refusal
from taskkit.episodes.agents.report import Played
from taskkit.episodes.episode_writer import EpisodeWriter
from taskkit.episodes.host import Host
from taskkit.episodes.messages import Start, Wants
from taskkit.episodes.prompt import action_in
from taskkit.episodes.rollout import Rollout, Rules, advance, begin, first_request

# After so many outages in a row, the episodes that are left wait for the next run.
_MOST_OUTAGES = 8


@dataclass
class Runner:
    hosts: Sequence[Host]
    endpoint: Endpoint
    make_agent: AgentMaker
    wants: Wants
    rules: Rules
    folder: Path
    _is_over: threading.Event = field(default_factory=threading.Event)
    _outages: int = 0

    def played(self, starts: Sequence[Start], at_once: int) -> Generator[Played]:
        """As they end."""
        hosts = [self.hosts[at % len(self.hosts)] for at in range(min(at_once, len(starts)))]
        seats, free = [(host, host.take_seat()) for host in hosts], queue.SimpleQueue[tuple[Host, int]]()
        for seat in seats:
            free.put(seat)

        def on_a_free_seat(start: Start) -> Played:
            seat = free.get()
            try:
                return self._episode(*seat, start)
            finally:
                free.put(seat)

        threads = ThreadPoolExecutor(max(len(seats), 1))
        try:
            for future in as_completed([threads.submit(on_a_free_seat, each) for each in starts]):
                yield future.result()
        finally:
            self._is_over.set()
            threads.shutdown(wait=False, cancel_futures=True)
            for host, number in seats:
                host.leave(number)

    def _episode(self, host: Host, seat: int, start: Start) -> Played:
        played, model = Played(task=start.task.id, seed=start.seed), Model(self.endpoint)
        try:
            if self._outages >= _MOST_OUTAGES:
                raise Outage("it was not begun, since the endpoint is down")
            [rollout] = begin(host, [first_request(host, seat, start, self.wants)], self.rules)
            self._play(host, rollout, model, played)
            self._outages = 0
        except Refusal:
            raise
        except TaskkitError as error:
            played.error = str(error)
            self._outages += isinstance(error, Outage)
        played.prompt_tokens, played.completion_tokens = model.prompt_tokens, model.completion_tokens
        return played

    def _play(self, host: Host, rollout: Rollout, model: Model, played: Played) -> None:
        agent, writer = None, None
        while rollout.outcome is None:
            frame = rollout.frame
            screen = Screen(frame.screenshot, frame.elements, frame.route, len(rollout.turns) + 1)
            try:
                agent = agent or self._agent(model, rollout.opening.instruction)
                given = agent.act(screen)
            except Exception as error:
                raise model.failure or TaskkitError(
                    f"the agent raised {type(error).__name__}: {error}"
                ) from error
            if model.failure or self._is_over.is_set():
                raise model.failure or TaskkitError("the run was stopped")
            [turn] = advance(host, [rollout], [action_in(given) if isinstance(given, str) else given])
            writer = writer or EpisodeWriter(self.folder, rollout, host.scale, screenshots=False)
            writer.add(turn, float(bool(rollout.outcome and rollout.outcome.success)), model.last_reply)
            played.file, played.steps = writer.file.name, len(rollout.turns)
        outcome = rollout.outcome
        played.success, played.progress, played.error = outcome.success, outcome.progress, outcome.error
        played.stop_reason = outcome.stop_reason

    def _agent(self, model: Model, instruction: str) -> Agent:
        agent = self.make_agent(model)
        agent.reset(instruction)
        return agent
