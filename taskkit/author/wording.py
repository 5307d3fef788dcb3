"""From a developer's labels and the words on the screen to what a person would say."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from string import Template

from taskkit.author.families import phrasings, vocabulary
from taskkit.author.plan import Items, Plan
from taskkit.base.templates import escape, placeholder
from taskkit.codegen.names import snake, words
from taskkit.crawl.walk import Walk
from taskkit.nav.declaration import Action
from taskkit.phone.records import Control
from taskkit.program.lexicon import Vocabulary
from taskkit.workspace.apps import App

MAX_LABEL_LENGTH = 40

_LEAD = re.compile(r"(.+?)\s*[:：（(-]")


class Wording:
    def __init__(self, app: App, nouns: Mapping[str, str] | None = None) -> None:
        """`nouns` are the app's own, by collection."""
        self.app = app
        self._nouns = nouns or {}
        self.vocabulary = vocabulary(app.language)

    def cleaned(self, label: str) -> str:
        """A declared label without the words that only describe the widget."""
        return without(self.vocabulary.noise, label)

    def control_name(self, declared: str, control: Control, walk: Walk) -> str:
        """The words beside a control, unless its declared label says the same more fully."""
        declared, shown = self.cleaned(declared), control.first_line
        twins = [
            other
            for other in walk.controls
            if other.id not in (None, control.id) and other.label == control.label
        ]
        usable = 0 < len(shown) <= MAX_LABEL_LENGTH and not twins and any(map(str.isalpha, shown))
        usable = usable and not self._tells_state(shown)
        return declared if declared and (not usable or shown in declared) else shown

    def group_name(self, group: Sequence[Action], first_option: str, walk: Walk) -> str:
        """What a group of options sets: the lead of their labels, their heading, or their page's title."""
        leads = {match and match[1] for action in group for match in [_LEAD.match(action.label)]}
        if len(leads) == 1 and (lead := self.cleaned(leads.pop() or "")):
            return lead
        shares_page = any(other not in group and other.behavior != "submit" for other in walk.node.actions)
        if shares_page and first_option in walk.texts[1:]:
            return walk.texts[walk.texts.index(first_option, 1) - 1]
        return self.page_title(walk)

    def page_title(self, walk: Walk) -> str:
        """The words of the screen's description that the screen itself shows."""
        description = walk.node.description
        shown = [text for text in walk.texts if len(text) > 1 and text in description]
        aside = re.search(r"[（(](.+)[)）]", description)
        if aside and aside[1] in shown:
            return aside[1]
        plain = without(self.vocabulary.page_noise, description)
        return plain if plain in shown or not shown else max(shown, key=len)

    def page_for(self, subject: str, walk: Walk) -> str | None:
        """The page to name beside `subject`, unless that would only repeat it."""
        # A dialog's title is no place that a person could look for.
        page = next((hop for hop in reversed(walk.hops) if hop.origin and _opens_page(hop.origin, hop)), None)
        title = self.page_title(page) if page else ""
        repeats = title.casefold() in subject.casefold() or subject.casefold() in title.casefold()
        return None if repeats else title

    def is_one_way(self, subject: str) -> bool:
        """Whether a toggle is a deed, such as liking, which nobody asks to "turn on"."""
        return re.search(self.vocabulary.one_way, subject, re.IGNORECASE) is not None

    def texts_for(self, *clues: str) -> list[str]:
        """Values that a person might type into a field, by the first of its names that tells its kind."""
        *kinds, other = self.vocabulary.texts
        fitting = (kind for clue in clues for kind in kinds if re.search(kind.match, clue, re.IGNORECASE))
        return next(fitting, other).values

    def templates(self, plan: Plan) -> list[str]:
        where = self.vocabulary.where_on_page if plan.page else self.vocabulary.where
        slots = {
            "app": escape(self.app.name),
            "page": escape(plan.page or ""),
            "subject": escape(plan.subject),
        }
        slots["where"] = Template(where).substitute(slots)
        label = lower_first(plan.subject)
        slots["field"] = escape(self.vocabulary.fields.get(label, label))
        if plan.choices:
            slots["value"] = placeholder(plan.parameter) if plan.varies else escape(plan.choices[0].label)
        if plan.items:
            slots["item"] = self._item(plan.items)
        slots["deed"] = self._deed(plan, slots["item"]) if plan.items else escape(label)
        variants = phrasings(plan.family, self.app.language).templates
        phrased = next(variants[name] for name in self._variants(plan) if name in variants)
        return [_upper_first(Template(template).substitute(slots), template) for template in phrased]

    def _variants(self, plan: Plan) -> list[str]:
        """The lists of phrasings that fit, best first."""
        if plan.effect == "deed" and plan.page and self._tells_state(plan.subject):
            return ["page_deed", "deed"]
        if plan.effect != "read":
            return [plan.effect if plan.subject else "power"]
        variant = "item" if plan.items else "page"
        # A label that is the field's own name is a noun, and can stand in a sentence without quotes.
        is_noun = words(plan.subject) == words(plan.path.rpartition(".")[2])
        return [f"{variant}_noun", variant] if is_noun else [variant]

    def _tells_state(self, label: str) -> bool:
        return re.search(self.vocabulary.state_words, label, re.IGNORECASE) is not None

    def _noun(self, items: Items) -> str | None:
        if own := self._nouns.get(snake((items.source or "").rpartition(".")[2])):
            return own
        if self.vocabulary.nouns is None:
            return " ".join(words(items.noun)) if items.source else None
        return self.vocabulary.nouns.get(words(items.noun)[-1]) if items.source else None

    def _item(self, items: Items) -> str:
        noun = self._noun(items)
        form = (
            (noun if "$name" in noun else self.vocabulary.item) if noun else self.vocabulary.item_without_noun
        )
        return Template(form).substitute(noun=noun or "", name=placeholder(items.noun))

    def _deed(self, plan: Plan, item: str) -> str:
        assert plan.items is not None
        return deed_phrase(self.vocabulary, plan.subject, item, self._noun(plan.items) or plan.items.noun)


def deed_phrase(vocabulary: Vocabulary, label: str, item: str, noun: str) -> str:
    """The label as a verb phrase with the item in it: "Add to cart" gives "add the item to cart"."""
    for rule in vocabulary.deeds:
        pattern = rule.match.replace("$noun", re.escape(noun))
        if match := re.fullmatch(pattern, lower_first(label), re.IGNORECASE | re.DOTALL):
            parts = {name: escape(text or "") for name, text in match.groupdict().items()}
            return Template(rule.say).substitute(parts, item=item)
    raise AssertionError("the last rule matches every label")


def first_line(text: str) -> str:
    return text.partition("\n")[0].strip()


def _opens_page(origin: Walk, hop: Walk) -> bool:
    return origin.node.route_path != hop.node.route_path


def without(patterns: Sequence[str], text: str) -> str:
    for pattern in patterns:
        text = re.sub(pattern, "", text.strip(), flags=re.IGNORECASE)
    return text.strip()


def lower_first(text: str) -> str:
    first_word = text.partition(" ")[0]
    return text[:1].lower() + text[1:] if first_word[1:].islower() else text


def _upper_first(sentence: str, template: str) -> str:
    """Capitalise a sentence that opens with a slot, but never the name of an app."""
    return sentence[:1].upper() + sentence[1:] if template.startswith(("$where", "$deed")) else sentence
