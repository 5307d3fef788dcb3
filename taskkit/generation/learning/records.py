"""Goals that type something: a field changed, or a record created. And a record deleted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from taskkit.appmodel.bench import Run, Unsuitable, label_of
from taskkit.appmodel.calls import names_in
from taskkit.appmodel.facts import Slot
from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.format import Argument
from taskkit.appmodel.words import matches
from taskkit.appmodel.world import copied_lists
from taskkit.author.wording import without
from taskkit.base.templates import constant, placeholder
from taskkit.codegen.names import words
from taskkit.crawl.moves import fields_of
from taskkit.crawl.walk import Walk
from taskkit.generation.goal import Form, Goal, Variable, call
from taskkit.generation.learning.about import record_stem
from taskkit.generation.learning.drafting import Deed
from taskkit.generation.learning.pages import field_name, is_data, is_name
from taskkit.generation.learning.switches import button_label, labelled_clauses
from taskkit.generation.learning.values import NUMBER, VAGUE_KINDS, kind_of, number, parameter_name, seeded
from taskkit.program.lexicon import Lexicon, fill
from taskkit.state.paths import parse

_FALLBACK_KIND = "note"
_LONGEST_LABEL = 18  # in bytes: a few words in either language
_PLAIN_WORD = re.compile(r"[A-Za-z_]{1,16}")
_CHOSEN_BY_THE_APP = {"id", "key", "time", "date", "at", "color", "avatar"}


def edit_goal(deed: Deed, argument: Argument) -> Goal:
    typing = deed.hop_of(argument)
    field, variable, kind = _field(deed, argument, deed.keys)
    name = variable.names[0]
    own = deed.own_clauses({argument.name: placeholder(name)})
    slots = deed.slots(_label(deed, typing, deed.keys), field) | {
        "field": field,
        "text": deed.bench.lexicon.quoted(placeholder(name)),
    }
    if kind in VAGUE_KINDS and not (own or deed.about or slots["place"]):
        raise Unsuitable(f"nothing on its page says what `{deed.keys[-1]}` belongs to")
    return deed.goal(
        "edit" if deed.about else "text",
        stem=f"{'Edit' if deed.about else 'Set'}{deed.topic}",
        doc=f"`{deed.keys[-1]}`{' of the named record' if deed.about else ''} is the requested text",
        capabilities=["edit"],
        variables=[variable],
        setup=[call("clear_if", deed.path, placeholder(name))],
        templates={argument.name: placeholder(name)},
        checks=[call("value", deed.path, placeholder(name))],
        clauses=own or deed.bench.lexicon.say("edit" if deed.about else "text", **slots),
        slots=slots,
        carrier=name,
        carries=kind,
        takes_any_text=_takes_any_text(deed, kind),
    )


def create_goal(deed: Deed, run: Run, link: str | None) -> Goal:
    """`link` is the key in which the record holds the id of its item."""
    record, lexicon = run.read(Slot("create", deed.effect.path)), deed.bench.lexicon
    if record is None:
        raise Unsuitable("it creates nothing without its other fields")
    variables: list[Variable] = []
    content = {link: deed.about.id} if link and deed.about else {}
    templates, filled = {}, []
    for argument in deed.given("text", "number"):
        addresses = deed.fields_holding(argument)
        if not addresses:
            raise Unsuitable("what is typed is stored in no field of the new record")
        address = min((each.split(".") for each in addresses), key=len)
        if "password" in words(address[-1]):
            raise Unsuitable("it is a sign-in form")
        keys = [*deed.keys[-1:], *(part for part in address if not part.isdecimal())]
        field, variable, kind = _field(
            deed, argument, keys, [name for each in variables for name in each.names]
        )
        name = variable.names[0]
        content |= dict.fromkeys(addresses, placeholder(name))
        variables.append(variable)
        templates[argument.name] = placeholder(name)
        filled.append(lexicon.say("filled", field=field, text=lexicon.quoted(placeholder(name)))[0])
    defaults = {
        key: value for key, value in record.items() if key not in content and _is_a_default(key, value)
    }
    typed = {key.partition(".")[0] for key in content}
    free = [key for key in record if key not in defaults and key not in typed]
    defaults = {key: value for key, value in defaults.items() if value}
    slots = deed.slots() | {
        "fields": _listed(lexicon, filled),
        "text": lexicon.quoted(placeholder(name)),
    }
    return deed.goal(
        "create",
        effect="create",
        stem=f"Create{record_stem(deed.keys[-1])}{f'For{deed.about.stem}' if deed.about else ''}",
        doc=f"`{deed.keys[-1]}` has one new record, with the requested content and no extras",
        capabilities=["create"],
        variables=variables,
        templates=templates,
        checks=[
            call(
                "created",
                deed.path,
                content,
                constant(defaults),
                constant(free),
                *_companions(deed, run, record),
            )
        ],
        forms={shape_of(deed.path): _form(deed, record, run)},
        clauses=deed.own_clauses(templates) or _creation_clauses(deed, slots, len(filled)),
        slots=slots,
        carrier=name,
        carries=kind,
        takes_any_text=_takes_any_text(deed, kind),
    )


def _form(deed: Deed, record: dict[str, Any], run: Run) -> Form:
    optional = {each.name for each in deed.operation.arguments if each.optional}
    offered = (
        key.partition(".")[0] for key, value in deed.effect.fields.items() if names_in(value) & optional
    )
    return Form(offers=list(dict.fromkeys(offered)), copies=copied_lists(record, run.world))


def delete_goal(deed: Deed, *, is_soft: bool) -> Goal:
    """A soft deletion only marks the record, as a bin does."""
    about, bench = deed.about, deed.bench
    assert about is not None
    label, slots = button_label(deed), deed.slots()
    says_more = deed.own_clauses({}) or (label and not matches(bench.own.words.deletes, label))
    clauses, slots = labelled_clauses(deed) if says_more else (bench.lexicon.say("delete", **slots), slots)
    return deed.goal(
        "delete",
        effect="delete",
        stem=f"Delete{about.stem}",
        doc="the named record is deleted, and no other",
        capabilities=["delete"],
        checks=[
            call("value", deed.path, True)
            if is_soft
            else call("holds", deed.path, about.id, False, about.items.key)
        ],
        clauses=clauses,
        slots=slots,
    )


def _field(
    deed: Deed, argument: Argument, keys: list[str], taken: Sequence[str] = ()
) -> tuple[str, Variable, str]:
    """A typed field's name, its values and their kind."""
    bench, typing = deed.bench, deed.hop_of(argument)
    label = _label(deed, typing, keys)
    assert typing.origin is not None
    field = field_name(bench, keys, label, typing.origin)
    if field is None:
        raise Unsuitable(f"its field for `{keys[-1]}` has no name to put into an instruction")
    name = parameter_name(keys, [*taken, *(deed.about.variable.names if deed.about else ())])
    name = parameter_name(["_".join(keys[-2:])]) if name in taken else name
    kind = kind_of(bench, keys, label)
    by_label = kind_of(bench, [], label)
    kind = by_label if kind in VAGUE_KINDS and by_label not in (None, *VAGUE_KINDS) else kind
    if kind in (None, NUMBER) and str(argument.example).isdecimal():
        return field, number(name, 12, 97), NUMBER
    kind = _FALLBACK_KIND if kind in (None, NUMBER) else str(kind)
    return field, seeded(bench, name, kind), kind


def _label(deed: Deed, typing: Walk, keys: list[str]) -> str:
    """A field's own label, or the row that opened it. The first is often a prompt, or the content."""
    bench, page = deed.bench, typing.origin
    opener = label_of(page) if page and page.origin and len(fields_of(page)) == 1 else ""
    labels = [without(bench.own.words.field_noise, each) for each in (label_of(typing), opener)]
    labels = [each for each in labels if is_name(bench, each) and not is_data(bench, each)]
    telling = (each for each in labels if len(each.encode()) <= _LONGEST_LABEL and bench.own.field([], each))
    return next(telling, "" if bench.own.field(keys) else next(reversed(labels), ""))


def _listed(lexicon: Lexicon, fields: list[str]) -> str:
    return lexicon.words.last_field_comma.join(
        filter(None, [lexicon.words.comma.join(fields[:-1]), fields[-1]])
    )


def _takes_any_text(deed: Deed, kind: str) -> bool:
    return kind != NUMBER and deed.bench.own.words.texts[kind].any_text


def _is_a_default(key: str, value: Any) -> bool:
    """Whether a new record would hold this on any day, unless someone chose otherwise."""
    if _CHOSEN_BY_THE_APP & set(words(key)) and not isinstance(value, bool):
        return False
    is_word = isinstance(value, str) and _PLAIN_WORD.fullmatch(value)
    return bool(is_word) or isinstance(value, bool) or value in ("", [], {}, None)


def _companions(deed: Deed, run: Run, own: dict[str, Any]) -> list[dict[str, Any]]:
    """What tells each record that the app adds beside the new one, such as a chat's time stamp."""
    about, found = deed.about, []
    for change in run.changes:
        is_beside = change.after != own and parse(change.path)[:-1] == tuple(deed.segments)
        if is_beside and change.before is None and isinstance(change.after, dict):
            differing = {key: value for key, value in change.after.items() if own.get(key, value) != value}
            by_kind = [
                {key: constant(value)} for key, value in differing.items() if _is_a_default(key, value)
            ]
            by_item = [
                {key: about.id}
                for key, value in differing.items()
                if about and str(value) == about.pick.value
            ]
            found += [*by_kind, *by_item][:1]
    return found


def _creation_clauses(deed: Deed, slots: dict[str, str], fields: int) -> list[str]:
    lexicon, list_name = deed.bench.lexicon, " ".join(words(deed.keys[-1]))
    for rule in lexicon.words.creations if fields == 1 else ():
        if rule.item == bool(deed.about) and matches(rule.match, list_name):
            return [fill(clause, **slots) for clause in rule.say]
    noun = lexicon.noun(deed.keys[-1])
    if noun is None and slots.get("place") and "search" not in words(deed.page.sight.route or ""):
        return lexicon.say("create_on_page", **slots)
    if noun is None:
        raise Unsuitable(f"generators/ has no word for a record of `{deed.keys[-1]}`")
    return lexicon.say("create_in_item" if deed.about else "create", **slots | {"noun": noun})
