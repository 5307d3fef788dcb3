"""A solution played as an agent would play it, with or without a wrong turn, and checked to succeed."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from taskkit.episodes.actions import Action
from taskkit.episodes.export.rationales import phrases, rationale
from taskkit.episodes.messages import Frame, Opening, Start, Wants
from taskkit.episodes.play import Handset, Play, open_play
from taskkit.episodes.solution_actions import Move, NoSolution, moves_of
from taskkit.phone.agent import Element
from taskkit.proof.spellings import spells
from taskkit.workspace.apps import language_of_name
from taskkit.workspace.session import Session

_TRIES = 4
_LONGEST_QUOTE = 120
_ALL = Wants(screenshot=True, elements=True)


@dataclass(frozen=True)
class Shown:
    """An action, and the phone before it."""

    frame: Frame
    action: Action
    rationale: str
    is_wrong: bool = False


@dataclass(frozen=True)
class Demonstration:
    opening: Opening
    language: str
    steps: list[Shown]


async def demonstrate(session: Session, handset: Handset, start: Start, wrong_turns: float) -> Demonstration:
    moves = [*await moves_of(session, handset, start), Move({"type": "COMPLETE"})]
    plain = await _play(session, handset, start, moves, None)
    if plain is None or len(moves) > plain.opening.budget:
        cause = (
            "do not solve it" if plain is None else f"are {len(moves)}, and it allows {plain.opening.budget}"
        )
        raise NoSolution(f"{start.task.id} on seed {start.seed}: the solution's actions {cause}")
    chance = random.Random(f"{start.task.id} {start.seed}")
    if chance.random() >= wrong_turns or len(moves) + 2 > plain.opening.budget:
        return plain
    turns = _wrong_turns(plain.steps, moves)
    for turn in chance.sample(turns, min(_TRIES, len(turns))):
        if strayed := await _play(session, handset, start, moves, turn):
            return strayed
    return plain


def _wrong_turns(steps: Sequence[Shown], moves: Sequence[Move]) -> list[tuple[int, Element]]:
    """Where the solution taps, each other control that leads to a page, and that it never uses."""
    used = {move.record.step.id for move in moves if move.record}
    return [
        (position, element)
        for position, shown in enumerate(steps)
        if shown.action["type"] == "CLICK" and not shown.frame.keyboard
        for element in shown.frame.elements or ()
        if element.leads_away
        and element.text
        and element.id not in used
        and not element.id.startswith("system.")
    ]


async def _play(
    session: Session, handset: Handset, start: Start, moves: Sequence[Move], turn: tuple[int, Element] | None
) -> Demonstration | None:
    async with open_play(session, handset, start) as play:
        opening = play.opening()
        wording = next(iter(play.episode.task.templates), opening.instruction)
        made = Demonstration(opening, language_of_name(wording) or "en", [])
        frame = await play.frame(_ALL)
        for position, move in enumerate(moves):
            if turn and turn[0] == position and not await _stray(play, made, frame, turn[1]):
                return None
            why = rationale(session, made.language, frame, move)
            made.steps.append(Shown(frame, move.action, why))
            if await play.act(move.action):
                return None
            frame = await play.frame(_ALL)
        return replace(made, steps=_with_facts(made)) if frame.judgement.passed else None


def _with_facts(made: Demonstration) -> list[Shown]:
    """Earlier screens are not in a later prompt, so what will be typed is noted where it is seen."""
    words, steps = phrases(made.language), list(made.steps)

    def noting(at: int, phrase: str, value: str) -> None:
        if (sentence := words[phrase].format(value=value)) not in steps[at].rationale:
            steps[at] = replace(steps[at], rationale=sentence + words["between"] + steps[at].rationale)

    for at, step in enumerate(made.steps):
        typed = step.action.get("value", "") if step.action["type"] in ("TYPE", "ANSWER") else ""
        for fact in (each for each in typed.split(", ") if each and each not in made.opening.instruction):
            shown = ((before, e) for before in range(at + 1) for e in made.steps[before].frame.elements or ())
            found = next(((before, e.text) for before, e in shown if spells(e.text, fact)), None)
            if found and (len(fact) > 1 or found[1] == fact):
                noting(
                    found[0],
                    "seen",
                    " ".join(found[1].split())[:_LONGEST_QUOTE] if fact != found[1] else fact,
                )
                noting(at, "recalled", fact)
            else:
                noting(at, "worked_out", fact)
    return steps


async def _stray(play: Play, made: Demonstration, before: Frame, element: Element) -> bool:
    """Whether the tap leads elsewhere, and one action brings the phone back exactly as it was."""
    words = phrases(made.language)
    wrong = {"type": "CLICK", "point": element.point}
    await play.act(wrong)
    astray = await play.frame(_ALL)
    way_back = _way_back(play.episode.session, astray, before)
    await play.act(way_back)
    after = await play.frame(Wants())
    made.steps.append(Shown(before, wrong, words["wrong_turn"].format(target=element.text), is_wrong=True))
    made.steps.append(Shown(astray, way_back, words["recover"]))
    is_back = (after.state_hash, after.page_hash) == (before.state_hash, before.page_hash)
    return is_back and astray.route != before.route


def _way_back(session: Session, astray: Frame, before: Frame) -> Action:
    """Back does not undo a change of tab."""
    graph = session.graph(astray.route.get("app", "")) if astray.route else None
    edges = graph.edges_from(astray.screen) if graph else []
    tabs = {edge.id for edge in edges if edge.target == before.screen and edge.mode == "replace"}
    tab = next((element for element in astray.elements or () if element.id in tabs), None)
    return {"type": "CLICK", "point": tab.point} if tab else {"type": "BACK"}
