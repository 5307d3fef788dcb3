"""What each step of a run was: a way of getting somewhere, or something that the user meant to do."""

from __future__ import annotations

from dataclasses import dataclass

from taskkit.base.names import words
from taskkit.phone.steps import Step
from taskkit.proof.instance import Instance
from taskkit.proof.runs import Run
from taskkit.state.diff import Change
from taskkit.state.edits import reverted

_ONLY_MOVES = ("system.back", "system.home", "system.open", "system.skim", "system.swipe", "system.wait")
# A control that saves a form and leaves its page may be declared as a transition.
_COMMITS = {"submit", "confirm", "save", "send", "pay", "publish", "delete", "remove", "done"}


@dataclass(frozen=True)
class Move:
    index: int
    step: Step
    only_walks: bool
    stays: bool
    """Whether the route is the same afterwards."""
    deeds: list[Change]
    """Its changes that last to the end of the run, traces aside."""

    @property
    def typed(self) -> str | None:
        is_typing = "value" in self.step.params and self.step.id != "system.pick"
        return str(self.step.params["value"]) if is_typing else None

    @property
    def is_deed(self) -> bool:
        return bool(self.deeds) and not self.only_walks


def moves_of(run: Run) -> list[Move]:
    instance, end = run.episode, run.end.state
    walking = walking_ids(instance)
    moves = []
    for index, record in enumerate(run.replay.steps):
        before, after = run.moments[index : index + 2]
        changes = [change for change in run.changes_of(index) if not instance.is_trace(change.path)]
        stays = before.route == after.route
        # Nothing says what an untagged control is for, so one that opens a page is taken for a link.
        is_link = record.step.id == "system.tap" and not (stays or changes)
        lasting = [change for change in changes if reverted(end, [change]) is not end]
        moves.append(Move(index, record.step, record.step.id in walking or is_link, stays, lasting))
    return moves


def steps_before_a_deed(run: Run) -> int:
    """All of them, if it does none."""
    return next((move.index for move in moves_of(run) if move.is_deed), len(run.steps))


def walking_ids(instance: Instance) -> set[str]:
    transitions = {
        step for step in declared_ids(instance, actions=False) if not _COMMITS & {*words(step)[-1:]}
    }
    return {*_ONLY_MOVES, *transitions} - declared_ids(instance, actions=True)


def declared_ids(instance: Instance, *, actions: bool) -> set[str]:
    graphs = [graph for app in instance.task.apps if (graph := instance.session.graph(app))]
    if actions:
        return {action.id for graph in graphs for node in graph.nodes for action in node.actions}
    return {edge.id for graph in graphs for edge in graph.edges}
