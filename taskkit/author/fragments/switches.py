"""Goals that take one press: a flag, a place in a list, or a deletion."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from taskkit.appmodel.bench import Unsuitable, label_of, opens_page, touched
from taskkit.appmodel.polarity import UNREADABLE
from taskkit.appmodel.traces import is_setting
from taskkit.appmodel.words import matches
from taskkit.author.fragments.deed import Deed
from taskkit.author.fragments.fragment import Choice, Fragment
from taskkit.author.fragments.labels import cleaned, deed_phrase, is_name, page_name, page_names
from taskkit.base.names import pascal, words
from taskkit.base.templates import escape
from taskkit.program.lexicon import fill
from taskkit.state.paths import render

_POWER_WORDS = {"enabled", "enable", "on", "active"}


def flagging(deed: Deed) -> Iterator[Fragment]:
    bench, control, switch, after = deed.bench, touched(deed.doer), deed.choice, deed.value
    sense = switch.stored_when_on if switch else None
    verb = bench.lexicon.verb(deed.keys[-1]) if deed.item else None
    # A button that shows no state says what pressing it does.
    if deed.item and switch and (after if sense is None else sense):
        verb = verb or bench.lexicon.verb_labelled(label_of(deed.doer))
    is_on_a_switch = control is not None and control.checked is not None
    own = deed.own_clauses({switch.name: "{toggle}"} if switch else {})
    if not (deed.item or is_setting(deed.segments) or is_on_a_switch or own):
        raise Unsuitable("it sets a flag that is neither a setting nor an item's")
    if switch and own and sense is not None:
        yield _switch(deed, switch.label, [True, False]).but(clauses=own)
    elif verb and not (own and not switch):
        for value in (after, not after)[: 1 + bool(switch)]:
            yield _marking(deed, verb.on if value else verb.off, value)
    elif switch and sense is None:
        raise Unsuitable(UNREADABLE)
    elif switch:
        yield _switch(deed, _switch_name(deed), [True, False])
    elif not deed.item and _POWER_WORDS & set(words(deed.keys[-1])) and (feature := _page_title(deed)):
        yield _switch(deed, feature, [after])
    else:
        yield pressing(deed)


def membership(deed: Deed, *, is_reverse: bool) -> Fragment:
    """The words on a reverse's button only tell a state."""
    verb, own, kind = deed.bench.lexicon.verb(deed.keys[-1]), deed.own_clauses({}), deed.effect.kind
    joins = kind in ("add", "create")
    if verb or own:
        marking = _marking(deed, (verb.on if joins else verb.off) if verb else [], joins)
        return marking.but(clauses=own or marking.clauses, kind="delete" if kind == "delete" else "mark")
    if is_reverse:
        raise Unsuitable("its control has no words to put into an instruction")
    return _adding(deed) if joins and not _button_label(deed) else pressing(deed)


def pressing(deed: Deed) -> Fragment:
    """A deed that only the words on its button describe, such as "Accept"."""
    clauses, slots = _labelled_clauses(deed)
    deletes = deed.item is not None and matches(deed.bench.own.words.deletes, _button_label(deed))
    said = [word for word in words(deed.action) if word.isalpha() and word != "submit"]
    return deed.fragment(
        "delete" if deletes else "mark" if deed.item else "switch",
        stem=f"{pascal(*said[-1:]) or 'Mark'}{deed.topic}",
        clauses=clauses,
        slots=slots,
    )


def deleting(deed: Deed) -> Fragment:
    """It may only mark the record, as a bin does."""
    assert deed.item is not None
    label, slots, bench = _button_label(deed), deed.slots(), deed.bench
    says_more = deed.own_clauses({}) or (label and not matches(bench.own.words.deletes, label))
    clauses, slots = _labelled_clauses(deed) if says_more else (bench.lexicon.say("delete", **slots), slots)
    return deed.fragment(
        "delete",
        effect="delete",
        stem=f"Delete{deed.item.stem}",
        arguments=_storing(deed, True),
        clauses=clauses,
        slots=slots,
    )


def _adding(deed: Deed) -> Fragment:
    """A tap on the item adds it, and the app goes back to the page that shows the list."""
    assert deed.item is not None
    end = deed.walk.hops[-1].sight.route
    home = next((hop for hop in deed.walk.hops[:-1] if hop.sight.route == end), None)
    page = next(reversed(page_names(deed.bench, home)), None) if home else None
    if page is None:
        raise Unsuitable("neither its control nor a page has words for the list that it adds to")
    slots = deed.slots()
    return deed.fragment(
        "mark",
        stem=f"Add{deed.item.stem}",
        clauses=deed.bench.lexicon.say("add_to_page", item=slots["bare_item"], page=escape(page)),
        slots=slots | {"item": slots["bare_item"]},
    )


def _button_label(deed: Deed) -> str:
    """The last words on the way that say more than "OK"."""
    hops = deed.walk.hops[(deed.item.picked_at or 0) if deed.item else -2 :]
    own = deed.item.own_name if deed.item else None
    labels = (label for hop in reversed(hops) if (label := label_of(hop)) and not (own and own in label))
    named = (
        each
        for each in labels
        if is_name(deed.bench, each) and not matches(deed.bench.own.words.confirms, each)
    )
    return next(named, "")


def _labelled_clauses(deed: Deed) -> tuple[list[str], dict[str, str]]:
    bench, label = deed.bench, _button_label(deed)
    slots = deed.slots(label) | {"subject": escape(label)}
    if own := deed.own_clauses({}):
        return own, slots
    # The value may be the deed, as "up" is in a table of votes.
    verb = bench.lexicon.verb(f"{deed.keys[-1]}_{deed.effect.value}") if deed.item else None
    if verb and not label and not bench.lexicon.verb(deed.keys[-1]):
        return [fill(clause, item=slots["item"]) for clause in verb.on], slots
    if not label:
        raise Unsuitable("its control has no words to put into an instruction")
    if deed.item and bench.lexicon == bench.own:
        return [deed_phrase(bench.lexicon.vocabulary, label, slots["item"], slots["noun"] or "item")], slots
    return bench.lexicon.say("item_button" if deed.item else "button", **slots), slots


def _storing(deed: Deed, value: bool) -> dict[str, str]:
    """The argument with which a switch stores this value."""
    switch = deed.choice
    return {switch.name: repr(value == (switch.stored_when_on is not False))} if switch else {}


def _marking(deed: Deed, clauses: list[str], value: bool) -> Fragment:
    slots = deed.slots()
    return deed.fragment(
        "mark",
        stem=f"{'Mark' if value else 'Unmark'}{deed.topic}",
        arguments=_storing(deed, value),
        clauses=[fill(clause, item=slots["item"]) for clause in clauses],
        slots=slots,
    )


def _switch(deed: Deed, subject: str, states: list[bool]) -> Fragment:
    lexicon, switch = deed.bench.lexicon, deed.choice
    labels = [lexicon.vocabulary.on if is_on else lexicon.vocabulary.off for is_on in states]
    slots = deed.slots(subject) | {"subject": escape(subject), "value": "{toggle}"}
    clashes = matches(deed.bench.own.words.begins_with_a_state, subject)
    fragment = deed.fragment(
        "mark" if deed.item else "switch",
        stem=f"{'Toggle' if switch else 'Enable' if states[0] else 'Disable'}{deed.topic}",
        picks={"toggle": Choice(states, labels)},
        arguments={switch.name: "$toggle"} if switch else {},
        clauses=lexicon.say(
            "item_switch" if deed.item else "switch_with_verb" if clashes else "switch", **slots
        ),
        slots=slots,
    )
    if switch and not deed.item and deed.doer is deed.walk.hops[-1] and not deed.operation.start:
        with suppress(Unsuitable):
            test = "not " * (not switch.stored_when_on) + deed.bench.code_of(render(deed.segments))
            return fragment.but(test=test, slots=slots | {"test": lexicon.say("is_on", **slots)[0]})
    return fragment if switch else fragment.fixed("toggle", 0)


def _switch_name(deed: Deed) -> str:
    """The words beside the switch. Only where those would not tell it from another, its declared label."""
    bench, shown = deed.bench, label_of(deed.doer)
    twins = [each for each in deed.page.controls if each.kind == "action" and each.first_line == shown]
    tells_state = matches(bench.own.vocabulary.state_words, shown)
    label = next((each.label for each in deed.page.node.actions if each.id == deed.doer.move[0].id), "")
    is_its_name = is_name(bench, shown) or (bool(shown) and shown == label)
    if is_its_name and len({each.id for each in twins}) < 2 and not tells_state:
        return shown
    declared = cleaned(bench, label)
    name = _page_title(deed) if tells_state else declared if declared in "\n".join(deed.page.texts) else None
    if not name or name == shown:
        raise Unsuitable("the words beside it do not tell it from the other switches")
    return name


def _page_title(deed: Deed) -> str | None:
    page = next((hop for hop in reversed(deed.page.hops) if opens_page(hop)), None)
    return page_name(deed.bench, page) if page else None
