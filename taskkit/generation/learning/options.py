"""Goals that choose one of several options."""

from __future__ import annotations

from typing import Any

from taskkit.appmodel.bench import Unsuitable, label_of, opens_page
from taskkit.appmodel.format import Argument, Option
from taskkit.appmodel.words import matches
from taskkit.base.templates import constant, escape, placeholder
from taskkit.crawl.walk import Walk
from taskkit.generation.goal import Goal, Question, Variable, call
from taskkit.generation.learning.about import steps_for
from taskkit.generation.learning.drafting import Deed
from taskkit.generation.learning.pages import is_name
from taskkit.generation.learning.values import FEWEST_TO_ASK, OPTION, parameter_name
from taskkit.program.lexicon import fill

MAX_OPTIONS = 8


def option_goals(deed: Deed, argument: Argument) -> list[Goal]:
    """Choosing an option and, where a page shows which is chosen, telling that."""
    plain = (each for each in argument.options if isinstance(each.stored, str | bool | int | float))
    options = [each for each in plain if not each.label.isdecimal() or not deed.about][:MAX_OPTIONS]
    if len(options) < 2:
        raise Unsuitable("its options do not each have their own name and their own value")
    name = parameter_name(deed.keys, deed.about.variable.names if deed.about else ())
    variable, label, stored, key = _variable(name, options)
    actions = deed.actions_of(argument, options)
    own = deed.own_clauses({argument.name: label})
    subject = _subject(deed, argument.options, actions, default=name if own else None)
    slots = deed.slots(subject) | {"subject": escape(subject), "value": label}
    choosing = deed.goal(
        "mark" if deed.about else "option",
        stem=f"Set{deed.topic}",
        doc=f"“{escape(subject)}”{' of the named item' if deed.about else ''} is the requested option",
        capabilities=["settings"],
        variables=[variable],
        setup=[call("set_other", deed.path, stored, constant([each.stored for each in options]))],
        templates={argument.name: key, f"{argument.name}.key": key},
        actions=actions,
        checks=[call("value", deed.path, stored)],
        clauses=own or deed.bench.lexicon.say("item_option" if deed.about else "option", **slots),
        slots=slots,
    )
    return [choosing, *(_telling(deed, choosing, options) if subject != name else ())]


def _telling(deed: Deed, choosing: Goal, options: list[Option]) -> list[Goal]:
    """The page that opens the options often shows the current one, and no other."""
    page, labels = deed.page.origin, [each.label for each in options]
    if (
        deed.about
        or page is None
        or len(options) < FEWEST_TO_ASK
        or sum(each in page.texts for each in labels) > 1
    ):
        return []
    lexicon, subject = deed.bench.lexicon, choosing.slots["subject"]
    rows = [{"choice": each.label, "choice_value": each.stored} for each in options]
    fact = call("label", deed.path, constant({each.stored: each.label for each in options}))
    slots = choosing.slots | {"field": fill(lexicon.words.label, label=subject), "is": lexicon.words.ask_text}
    del slots["value"]
    question = Goal(
        kind="read",
        stem=f"Read{deed.topic}",
        doc="the submitted answer is the option that is chosen",
        marks=[choosing.marks[0].model_copy(update={"effect": "read", "actions": []})],
        capabilities=["extract"],
        variables=[Variable(rows=rows)],
        setup=[*choosing.setup[:-1], call("set", deed.path, "{choice_value}")],
        questions=[Question(label=subject, is_number=False, fact=fact)],
        steps=steps_for(page.steps, None),
        shown=["{choice}"],
        clauses=lexicon.say("chosen", **slots),
        slots=slots,
        carrier="choice",
        carries=OPTION,
    )
    return [question]


def _variable(name: str, options: list[Option]) -> tuple[Variable, str, str, str]:
    """As few parameters as will do, with the placeholders of the words, the stored value and the key."""
    if all(str(each.taken) == str(each.stored) for each in options):
        variable = Variable(
            rows=[{name: each.stored} for each in options], labels=[each.label for each in options]
        )
        return variable, placeholder(name), placeholder(name), placeholder(name)
    columns: dict[str, list[Any]] = {}
    used = []
    for own, field in ((name, "label"), (f"{name}_value", "stored"), (f"{name}_option", "taken")):
        column = [getattr(each, field) for each in options]
        used.append(next((other for other, values in columns.items() if values == column), own))
        columns[used[-1]] = column
    rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    return Variable(rows=rows), placeholder(used[0]), placeholder(used[1]), placeholder(used[2])


def _subject(deed: Deed, options: list[Option], actions: list[str], default: str | None) -> str:
    """Their declared name if the app shows it, else the row that opened them, else their heading."""
    bench, page = deed.bench, deed.page
    group = [action for action in page.node.actions if action.id in actions]
    declared = bench.wording.group_name(group, options[0].label, page) if group else ""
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
