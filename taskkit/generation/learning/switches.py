"""Goals that set a flag, or a place in a list: on a setting or on an item."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from taskkit.appmodel.bench import Unsuitable, label_of, opens_page, touched
from taskkit.appmodel.sense import UNREADABLE
from taskkit.appmodel.traces import is_setting
from taskkit.appmodel.words import matches
from taskkit.author.wording import deed_phrase
from taskkit.base.templates import constant, escape
from taskkit.codegen.names import pascal, words
from taskkit.generation.goal import Call, Goal, Variable, call
from taskkit.generation.learning.drafting import Deed
from taskkit.generation.learning.pages import is_name, page_name, page_names
from taskkit.program.lexicon import fill

_SOCIAL_WORDS = {"like", "liked", "likes", "follow", "followed", "following", "joined", "subscribed"}
_POWER_WORDS = {"enabled", "enable", "on", "active"}


def flag_goals(deed: Deed) -> Iterator[Goal]:
    bench, control, switch, after = deed.bench, touched(deed.doer), deed.choice, deed.value
    sense = switch.stored_when_on if switch else None
    verb = bench.lexicon.verb(deed.keys[-1]) if deed.about else None
    # A button that shows no state says what pressing it does.
    if deed.about and switch and (after if sense is None else sense):
        verb = verb or bench.lexicon.verb_labelled(label_of(deed.doer))
    is_on_a_switch = control is not None and control.checked is not None
    own = deed.own_clauses({switch.name: "{toggle}"} if switch else {})
    if not (deed.about or is_setting(deed.segments) or is_on_a_switch or own):
        raise Unsuitable("it sets a flag that is neither a setting nor an item's")
    if switch and own and sense is not None:
        yield _switch(deed, switch.label, sense, [True, False]).but(clauses=own)
    elif verb and not (own and not switch):
        for value in (after, not after)[: 1 + bool(switch)]:
            check, start = call("value", deed.path, value), call("set", deed.path, not value)
            yield _marking(deed, verb.on if value else verb.off, value, check, start)
    elif switch and sense is None:
        raise Unsuitable(UNREADABLE)
    elif switch:
        yield _switch(deed, _switch_name(deed), bool(sense), [True, False])
    elif not deed.about and _POWER_WORDS & set(words(deed.keys[-1])) and (feature := _page_title(deed)):
        yield _switch(deed, feature, True, [after])
    else:
        # True may stand for a time, which starts as no flag does.
        is_a_flag = any(
            isinstance(change.after, bool) for hop in deed.walk.hops for change in hop.sight.changes
        )
        yield labelled_goal(deed, call("value", deed.path, after), (not after) if is_a_flag else None)


def membership_goals(deed: Deed, present: bool, key: str | None, *, is_reverse: bool) -> Iterator[Goal]:
    """`key` holds the item's id, in a list of records. The words on a reverse's button only tell a state."""
    assert deed.about is not None
    check = call("holds", deed.path, deed.about.id, present, *([key] if key else []))
    undo = call("exclude" if present else "include", deed.path, deed.about.id, *([key] if key else []))
    starts = [] if key and not present else [undo]
    verb, own = deed.bench.lexicon.verb(deed.keys[-1]), deed.own_clauses({})
    if verb or own:
        goal = _marking(deed, (verb.on if present else verb.off) if verb else [], present, check, *starts)
        goal = goal.but(clauses=own or goal.clauses)
        yield goal.but(kind="delete", capabilities=["delete"]) if key and not present else goal
    elif is_reverse:
        raise Unsuitable("its control has no words to put into an instruction")
    elif present and not button_label(deed):
        yield _adding(deed, check, starts)
    else:
        yield labelled_goal(deed, check, None).but(setup=starts)


def _adding(deed: Deed, check: Call, setup: list[Call]) -> Goal:
    """A tap on the item adds it, and the app goes back to the page that shows the list."""
    assert deed.about is not None
    end = deed.walk.hops[-1].sight.route
    home = next((hop for hop in deed.walk.hops[:-1] if hop.sight.route == end), None)
    page = next(reversed(page_names(deed.bench, home)), None) if home else None
    if page is None:
        raise Unsuitable("neither its control nor a page has words for the list that it adds to")
    slots = deed.slots()
    return deed.goal(
        "mark",
        stem=f"Add{deed.about.stem}",
        doc=f"`{deed.keys[-1]}` has gained the named item, and no other",
        capabilities=["create"],
        setup=setup,
        checks=[check],
        clauses=deed.bench.lexicon.say("add_to_page", item=slots["bare_item"], page=escape(page)),
        slots=slots | {"item": slots["bare_item"]},
    )


def labelled_goal(deed: Deed, check: Call, before: Any) -> Goal:
    """A deed that only the words on its button describe, such as "Accept"."""
    clauses, slots = labelled_clauses(deed)
    deletes = deed.about is not None and matches(deed.bench.own.words.deletes, button_label(deed))
    return deed.goal(
        "delete" if deletes else "mark" if deed.about else "switch",
        stem=f"{_verb_of(deed)}{deed.topic}",
        doc=f"“{button_label(deed)}” has taken effect",
        capabilities=["delete" if deletes else "edit" if deed.about else "settings"],
        setup=[] if before is None else [call("set", deed.path, constant(before))],
        checks=[check],
        clauses=clauses,
        slots=slots,
    )


def _verb_of(deed: Deed) -> str:
    """For a class's name: the last word of the action's id that says what it does."""
    said = [word for word in words(deed.action) if word.isalpha() and word != "submit"]
    return pascal(*said[-1:]) or "Mark"


def button_label(deed: Deed) -> str:
    """The last words on the way that say more than "OK"."""
    hops = deed.walk.hops[(deed.about.picked_at or 0) if deed.about else -2 :]
    own = deed.about.own_name if deed.about else None
    labels = (label for hop in reversed(hops) if (label := label_of(hop)) and not (own and own in label))
    named = (
        each
        for each in labels
        if is_name(deed.bench, each) and not matches(deed.bench.own.words.confirms, each)
    )
    return next(named, "")


def labelled_clauses(deed: Deed) -> tuple[list[str], dict[str, str]]:
    bench, label = deed.bench, button_label(deed)
    slots = deed.slots(label) | {"subject": escape(label)}
    if own := deed.own_clauses({}):
        return own, slots
    if not label:
        raise Unsuitable("its control has no words to put into an instruction")
    if deed.about and bench.lexicon == bench.own:
        return [deed_phrase(bench.lexicon.vocabulary, label, slots["item"], slots["noun"] or "item")], slots
    return bench.lexicon.say("item_button" if deed.about else "button", **slots), slots


def _marking(deed: Deed, clauses: list[str], value: bool, check: Call, *setup: Call) -> Goal:
    slots = deed.slots()
    return deed.goal(
        "mark",
        stem=f"{'Mark' if value else 'Unmark'}{deed.topic}",
        doc=f"the named item {'has' if value else 'has lost'} the mark `{deed.keys[-1]}`",
        capabilities=["social" if _SOCIAL_WORDS & set(words(deed.keys[-1])) else "edit"],
        setup=setup,
        checks=[check],
        clauses=[fill(clause, item=slots["item"]) for clause in clauses],
        slots=slots,
    )


def _switch(deed: Deed, subject: str, on_value: bool, values: list[bool]) -> Goal:
    lexicon = deed.bench.lexicon
    labels = [lexicon.vocabulary.on if value == on_value else lexicon.vocabulary.off for value in values]
    slots = deed.slots(subject) | {"subject": escape(subject), "value": "{toggle}"}
    clashes = matches(deed.bench.own.words.begins_with_a_state, subject)
    if len(values) > 1 and not deed.about and deed.doer is deed.walk.hops[-1] and on_value:
        slots["is_on"] = lexicon.say("is_on", **slots)[0]
    return deed.goal(
        "mark" if deed.about else "switch",
        stem=f"{'Toggle' if len(values) > 1 else 'Enable' if values[0] else 'Disable'}{deed.topic}",
        doc=f"“{escape(subject)}”{' of the named item' if deed.about else ''} is as requested",
        capabilities=["settings"],
        variables=[Variable(rows=[{"toggle": value} for value in values], labels=labels)],
        setup=[call("set_other", deed.path, "{toggle}")],
        checks=[call("value", deed.path, "{toggle}")],
        clauses=lexicon.say(
            "item_switch" if deed.about else "switch_with_verb" if clashes else "switch", **slots
        ),
        slots=slots,
    ).fixed(lambda variable: 0 if variable.names == ["toggle"] and len(values) == 1 else None)


def _switch_name(deed: Deed) -> str:
    """The words beside the switch. Only where those would not tell it from another, its declared label."""
    bench, shown = deed.bench, label_of(deed.doer)
    twins = [each for each in deed.page.controls if each.kind == "action" and each.first_line == shown]
    tells_state = matches(bench.own.vocabulary.state_words, shown)
    if is_name(bench, shown) and len({each.id for each in twins}) < 2 and not tells_state:
        return shown
    labels = (action.label for action in deed.page.node.actions if action.id == deed.doer.move[0].id)
    declared = bench.wording.cleaned(next(labels, ""))
    name = _page_title(deed) if tells_state else declared if declared in "\n".join(deed.page.texts) else None
    if not name or name == shown:
        raise Unsuitable("the words beside it do not tell it from the other switches")
    return name


def _page_title(deed: Deed) -> str | None:
    page = next((hop for hop in reversed(deed.page.hops) if opens_page(hop)), None)
    return page_name(deed.bench, page) if page else None
