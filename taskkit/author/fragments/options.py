"""Goals that choose one of several options."""

from __future__ import annotations

from contextlib import suppress

from taskkit.appmodel.bench import Unsuitable, label_of, opens_page
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.format import Argument, Option
from taskkit.appmodel.words import matches
from taskkit.author.fragments.deed import Deed
from taskkit.author.fragments.fragment import Choice, Fragment
from taskkit.author.fragments.labels import group_name, is_name
from taskkit.author.fragments.values import OPTION
from taskkit.base.templates import escape, placeholder
from taskkit.program.calls import option_labels
from taskkit.program.lexicon import fill
from taskkit.state.paths import render

MAX_OPTIONS = 8
# Of two options, a guess would be right every other time.
_FEWEST_TO_ASK = 3


def choosing(deed: Deed, argument: Argument) -> list[Fragment]:
    """Choosing an option and, where a page shows which is chosen, telling that."""
    plain = (each for each in argument.options if isinstance(each.stored, str | bool | int | float))
    options = [each for each in plain if not each.label.isdecimal() or not deed.item][:MAX_OPTIONS]
    values = {label: value for value, label in option_labels(argument)}
    labels = [each.label for each in options]
    if len({*labels}) < max(len(labels), 2):
        raise Unsuitable("its options do not each have their own name and their own value")
    name = deed.bench.pick_name(deed.keys[-1], deed.item.picks if deed.item else ())
    actions = deed.actions_of(argument, options)
    own = deed.own_clauses({argument.name: placeholder(name)})
    subject = _subject(deed, argument.options, actions, default=name if own else None)
    slots = deed.slots(subject) | {"subject": escape(subject), "value": placeholder(name)}
    fragments = [
        deed.fragment(
            "mark" if deed.item else "option",
            stem=f"Set{deed.topic}",
            picks={name: Choice([values[each] for each in labels], labels)},
            arguments={argument.name: f"${name}"},
            actions=actions,
            clauses=own or deed.bench.lexicon.say("item_option" if deed.item else "option", **slots),
            slots=slots,
        )
    ]
    # The page that opens the options often shows the current one, and no other.
    page = None if deed.item or subject == name or len(options) < _FEWEST_TO_ASK else deed.page.origin
    if page and sum(each in page.texts for each in labels) < 2:
        with suppress(Unsuitable):
            fragments.append(_telling(deed, fragments[0], subject, page))
    return fragments


def _telling(deed: Deed, choice: Fragment, subject: str, page: Walk) -> Fragment:
    bench, lexicon = deed.bench, deed.bench.lexicon
    slots = {slot: text for slot, text in choice.slots.items() if slot != "value"}
    slots |= {"field": fill(lexicon.words.label, label=escape(subject)), "is": lexicon.words.ask_text}
    return Fragment(
        kind="read",
        stem=f"Read{deed.topic}",
        marks=[choice.marks[0].model_copy(update={"effect": "read", "actions": []})],
        lines=[bench.look(deed.call.taken()[: len(page.hops)], start=deed.operation.start)],
        asked={subject: bench.code_of(render(deed.segments))},
        clauses=lexicon.say("chosen", **slots),
        slots=slots,
        carries=OPTION,
        page=page.node.id,
    )


def _subject(deed: Deed, options: list[Option], actions: list[str], default: str | None) -> str:
    """Their declared name if the app shows it, else the row that opened them, else their heading."""
    bench, page = deed.bench, deed.page
    group = [action for action in page.node.actions if action.id in actions]
    declared = group_name(bench, group, options[0].label, page) if group else ""
    opener = label_of(page) if page.origin else ""
    shown = [*page.texts, *(page.origin.texts if page.origin else ())]
    labels = {each.label for each in options}
    shares_page = any(other not in group and other.behavior == "select" for other in page.node.actions)
    shares_page = shares_page or (
        not group and page.origin is not None and opens_page(page) and len(page.controls) > len(options) + 2
    )
    names = [
        declared if declared in shown else "",
        "" if shares_page else opener,
        _heading(page, options[0].label),
    ]
    for name in names:
        if is_name(bench, name) and name not in labels and not matches(bench.own.words.settings_page, name):
            return name
    if default is None:
        raise Unsuitable("the page does not say what its options set")
    return default


def _heading(page: Walk, first_option: str) -> str:
    return page.texts[page.texts.index(first_option, 1) - 1] if first_option in page.texts[1:] else ""
