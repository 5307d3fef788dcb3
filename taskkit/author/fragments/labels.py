"""What a person would call a page, a control and a field: by the words on the screen."""

from __future__ import annotations

import re
from collections.abc import Sequence
from string import Template

from taskkit.appmodel.bench import Unsuitable, label_of, opens_page
from taskkit.appmodel.crawl.walk import Walk, picks_of
from taskkit.appmodel.words import matches, without
from taskkit.author.fragments.bench import Bench
from taskkit.base.names import words
from taskkit.base.templates import escape
from taskkit.nav.declaration import Action
from taskkit.program.lexicon import Vocabulary, fill

MAX_NAME_LENGTH = 32
_HEADING_TEXTS = 4
_LEAD = re.compile(r"(.+?)\s*[:：（(-]")


def is_name(bench: Bench, text: str) -> bool:
    """Whether the words could name a page or a control."""
    is_worded = sum(map(str.isalpha, text)) * 2 > len(text.replace(" ", ""))
    return (
        is_worded
        and text[-1] not in "。？?!！…"
        and "，" not in text
        and len(text) <= MAX_NAME_LENGTH
        and not matches(bench.own.words.no_names, text)
    )


def page_name(bench: Bench, hop: Walk) -> str | None:
    """The words that opened the page, or else its heading. None for an item's own page."""
    if any(pick.page is hop.origin for pick in picks_of(hop)):
        return None
    assert hop.origin is not None
    label = label_of(hop)
    described = hop.node.description.casefold()

    def could_name_it(text: str) -> bool:
        return is_name(bench, text) and (text.casefold() in described or not is_data(bench, text))

    headings = [*filter(could_name_it, hop.texts[:_HEADING_TEXTS])]
    is_shown = could_name_it(label) and label in hop.origin.texts
    if is_shown and (label in headings or label.casefold() in described):
        return label
    fitting = [text for text in headings if text.casefold() in described or (label and text in label)]
    return max(fitting, key=len, default=None) or (label if is_shown else None)


def page_names(bench: Bench, walk: Walk) -> list[str]:
    """Of the pages on the way, less the app's name. "Me" is a tab, so what came before it is beside it."""
    telling: list[str] = []
    for name in filter(None, (page_name(bench, hop) for hop in walk.hops if opens_page(hop))):
        telling = [] if matches(bench.own.words.own_page, name) else [*telling, name]
    return [name for name in dict.fromkeys(telling) if name != bench.app.name]


def places(bench: Bench, walk: Walk, *subjects: str) -> dict[str, str]:
    """The slot `place` for the walk's page, and `wider_place` with the page before it too."""
    said = " ".join(subjects).casefold()
    names = [name for name in page_names(bench, walk) if name.casefold() not in said]
    return {"place": bench.lexicon.place(*names[-1:]), "wider_place": bench.lexicon.place(*names[-2:])}


def field_name(bench: Bench, keys: Sequence[str], label: str, page: Walk) -> str | None:
    """A field's own word if the page uses it, else its label in quotes, else its own word."""
    label = without(bench.own.words.field_noise, label)
    known, said = bench.own.field(keys, label), bench.lexicon.field(keys, label)
    shown = {text.casefold() for text in [*page.texts, label]}
    if said and known and known.say.casefold() in shown:
        return escape(said.say)
    by_label = bench.lexicon.field([], label)
    if by_label and not label.isascii():
        return escape(label)
    if by_label and label.casefold() in (by_label.say, *words(by_label.say)):
        return escape(by_label.say)
    if label.isascii() and words(label) == words(keys[-1]) and (not said or said.say.isascii()):
        return escape(lower_first(label))
    if is_name(bench, label):
        return fill(bench.lexicon.words.label, label=escape(label))
    return escape(said.say) if said else None


def is_data(bench: Bench, text: str) -> bool:
    return repr(text) in repr(bench.state)


def cleaned(bench: Bench, label: str) -> str:
    """A declared label without the words that only describe the widget."""
    return without(bench.own.vocabulary.noise, label)


def group_name(bench: Bench, group: Sequence[Action], first_option: str, walk: Walk) -> str:
    """What a group of options sets: the lead of their labels, their heading, or their page's title."""
    leads = {match and match[1] for action in group for match in [_LEAD.match(action.label)]}
    if len(leads) == 1 and (lead := cleaned(bench, leads.pop() or "")):
        return lead
    shares_page = any(other not in group and other.behavior != "submit" for other in walk.node.actions)
    if shares_page and first_option in walk.texts[1:]:
        return walk.texts[walk.texts.index(first_option, 1) - 1]
    description = walk.node.description
    shown = [text for text in walk.texts if len(text) > 1 and text in description]
    aside = re.search(r"[（(](.+)[)）]", description)
    if aside and aside[1] in shown:
        return aside[1]
    plain = without(bench.own.vocabulary.page_noise, description)
    return plain if plain in shown or not shown else max(shown, key=len)


def deed_phrase(vocabulary: Vocabulary, label: str, item: str, noun: str) -> str:
    """The label as a verb phrase with the item in it: "Add to cart" gives "add the item to cart"."""
    for rule in vocabulary.deeds:
        pattern = rule.match.replace("$noun", re.escape(noun))
        if match := re.fullmatch(pattern, lower_first(label), re.IGNORECASE | re.DOTALL):
            parts = {name: escape(text or "") for name, text in match.groupdict().items()}
            return Template(rule.say).substitute(parts, item=item)
    raise Unsuitable("no rule of `deeds` in generators/ fits its label")


def lower_first(text: str) -> str:
    first_word = text.partition(" ")[0]
    return text[:1].lower() + text[1:] if first_word[1:].islower() else text
