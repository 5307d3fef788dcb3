"""The start state of a program: its givens, values drawn by seed, goals unmet, and decoys."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.format import Effect
from taskkit.base.templates import escape, placeholder, template_fields
from taskkit.program.calls import Bound
from taskkit.program.expressions import code_of, template_code
from taskkit.program.findings import Findings
from taskkit.program.lexicon import fill
from taskkit.program.methods import Lines, branches, method, prelude, pruned, under
from taskkit.program.needs import all_needs, places_read
from taskkit.program.schema import EACH, AppSchema, outer_place
from taskkit.program.tree import (
    NUMBER,
    SWITCH,
    TEXT,
    Apply,
    Block,
    Call,
    Constant,
    Expr,
    Field,
    For,
    If,
    Let,
    Name,
    Over,
    Picked,
    Program,
    Statement,
    Stored,
    clauses_of,
    expressions_of,
    has_a_goal,
    is_late,
    nodes_in,
    statements_in,
    without_clause,
)  # fmt: skip
from taskkit.program.types import Types
from taskkit.workspace.apps import settings_for

# A shorter list has nothing to spare.
_FEWEST_THINNED = 6
# Leaves room for the ids of given records.
_FIRST_LOOK_ALIKE = 20
_FREE_TEXTS = ("note", "sentence")
_CODE = re.compile(r"[ -~]*[1-9][ -~]*")
_DATE_OR_MASK = re.compile(r"\d[-/:]\d|[*/@]")


@dataclass(frozen=True)
class Starter:
    program: Program
    types: Types
    findings: Findings
    marks_decoys: bool = False
    """Each then goes by its condition, in place of its words."""
    _preferred: set[str] = field(default_factory=set)

    def arrange(self) -> str:
        return "\n".join(under("def arrange(self, start)", self.edits)) + "\n"

    @cached_property
    def edits(self) -> list[str]:
        """The lines that work on `start`."""
        lines = [*dict.fromkeys(self.furnishing())]
        for call in self.program.calls("given"):
            lines += self._with_names(self._given(Bound(call, self.types)))
        lines += self._with_names(self._copies())
        lines += dict.fromkeys(self._variations())
        lines += self._with_names(
            [*self._picks_hold(), *self._unmet(self.program.body), *self._look_alikes()]
        )
        return lines

    def _with_names(self, lines: Lines) -> list[str]:
        return pruned([*prelude(self.program.facts, "start.state"), *lines])

    def post_sample(self, *, retries: bool = True) -> str:
        """Without `retries`, any start will do, so the class needs no `arrange`."""
        lines = ["start = fair_start(self, await env.get_state())"]
        if not retries:
            lines = ["start = Start.of(self, await env.get_state())", *self.edits]
        lines += self._with_names(f"self.p.{each.name} = {self.shown(each.value)}" for each in self.said)
        lines += ["await env.set_state(start.patch)"] * bool(retries or self.edits)
        return method("async def _post_sample(self, env)", [*self.followers, *lines])

    @property
    def followers(self) -> list[str]:
        """The lines that set each parameter which another decides."""
        values = self.program.stated.followers if self.program.stated else {}
        return [f"self.p.{name} = {code_of(value)}" for name, value in values.items()]

    @property
    def said(self) -> list[Let]:
        """The definitions that the instruction shows, other than picks."""
        names = {name for each in self.program.templates for name in template_fields(each) or ()}
        return [each for each in self.program.facts if each.name in names - self.types.picks.keys()]

    def shown(self, value: Expr) -> str:
        (own,) = self.types.mention([value]).arguments
        spelling = self.types.schema.lexicon.program.spellings.get(own.type.kind)
        if own.type.kind == "month":
            return code_of(Apply("spelt_month", (own, Constant(spelling, TEXT)), TEXT))
        return f"{spelling!r}.format({code_of(own)})" if spelling else f"written({code_of(own)})"

    def furnishing(self) -> Iterator[str]:
        """The state that operations need, less the lists that the program fills itself."""
        for app in self.types.schema.apps.values():
            yield from (f"start.set({k!r}, {v!r})" for k, v in settings_for(app.model.locale).items())
        filled = {each.operation.effects[0].path for each in self.program.calls("given")}
        for call in self.program.calls("goal", "visit"):
            for path, value in call.operation.start.items():
                if path not in filled and not names_in([path, value]):
                    yield f"start.set({template_code(path, {})}, {template_code(value, {})})"

    def _given(self, bound: Bound) -> Iterator[str]:
        for effect in bound.asked:
            path = bound.code(effect.path, is_typed=True)
            if effect.kind == "create":
                example, fields = (
                    self.findings.new_records[bound.call.site].example,
                    self._fields(bound, effect),
                )
                record = {key: value for key, value in example.items() if key not in fields}
                edits = ", ".join(f"{key!r}: {code}" for key, code in fields.items())
                yield f"start.add({path}, {record!r}, {{{edits}}})"
            elif effect.kind == "set" and bound.moment(effect) is None:
                yield f"start.set({path}, {bound.stored(effect.value)})"
            elif effect.kind in ("add", "remove"):
                edit = "include" if effect.kind == "add" else "exclude"
                yield f"start.{edit}({path}, {_member(bound, effect)})"
            else:
                message = f"{bound.call.operation.name} cannot be given"
                raise self.program.error(
                    bound.call.line, message, "Give one that makes a record, or sets a value."
                )

    def _fields(self, bound: Bound, effect: Effect) -> dict[str, str]:
        place, record = shape_of(effect.path) + EACH, self.findings.new_records[bound.call.site].example
        fields, first = {str(bound.app.key(place)): repr(bound.app.spare_id(place, bound.call.site))}, None
        for key, template in effect.fields.items():
            if (moment := bound.moment(effect, key)) is None:
                arguments = [*map(bound.call.operation.argument, names_in(template))]
                if arguments and bound.is_given(template):
                    fields[key] = bound.stored(template)
                elif arguments and all(each.type == "text" and each.optional for each in arguments):
                    fields[key] = "''"  # and not what the learner typed there
                continue
            own = f"phone.moment({record[key]!r})"
            # An end that nobody gave keeps its distance from the beginning.
            at = moment.get("at") or (f"later({first[0]}, {own} - {first[1]})" if first else f"{own}.time()")
            fields[key] = f"phone.stamp({moment.get('day', 'phone.today')}, {at}, {record[key]!r})"
            first = first or (at, own)
        return fields

    @cached_property
    def _read(self) -> set[str]:
        return places_read(self.program, self.types.schema)

    @cached_property
    def _lists_read(self) -> set[str]:
        needs = all_needs(self.program, self.types.schema, self.program.body, {})
        whole = (each for each in needs if each.owner is None or each.owner.type.item)
        return {outer_place(each.place) for each in whole}

    def _copies(self) -> Iterator[str]:
        for each in self.program.scattered:
            app, place = self.types.schema.at(each.path), each.path + EACH
            # Steps that find a record by its time must find a copy too, and copies are not to look alike.
            shown = (shape_of(own.path) for view in app.model.views for own in view.shows)
            keys = sorted({*app.named_by(place), *(own.removeprefix(f"{place}.") for own in shown)})
            kinds = {key: app.type_at(f"{place}.{key}").kind for key in keys if key in app.keys(place)}
            apart = [
                key for key, kind in kinds.items() if kind in ("number", "time") and key != app.key(place)
            ]
            options = {"like": list(each.like), "apart": [] if app.is_itemised(place) else apart}
            further = "".join(f", {name}={value!r}" for name, value in options.items() if value)
            listed = template_code(list(each.names), {"word": each.word})
            yield f"start.scatter({each.path!r}, {each.field!r}, {listed}, {each.counts!r}{further})"
            # A search for the word finds the decoys too, if they can have it in another field.
            known = {key: app.own.field([key]) for key in kinds if key != each.field}
            if other := next((key for key, own in known.items() if own and own.kind in _FREE_TEXTS), None):
                further += f", also={template_code({other: each.names[0]}, {'word': each.word})}"
            if each.decoys:
                counts = range(1, len(each.decoys) + 1)
                listed = template_code(list(each.decoys), {})
                yield f"start.scatter({each.path!r}, {each.field!r}, {listed}, {counts!r}{further})"

    def _variations(self) -> Iterator[str]:
        yield from (f"start.draw({place!r}, {sampler})" for place, sampler in self.program.drawn.items())
        looped = (
            own for each in statements_in(self.program.body) if isinstance(each, For) for own in each.body
        )
        goals = (Bound(each, self.types) for each in statements_in((*looped,)) if isinstance(each, Call))
        flags = {shape_of(each.effect.path) for each in goals if each.call.role == "goal" and each.is_open()}
        given = {each.operation.effects[0].path for each in self.program.calls("given")}
        needs = {each.place for each in all_needs(self.program, self.types.schema, self.program.body, {})}
        filled = {each.path for each in self.program.scattered}
        for place in sorted((needs | flags) - self.program.drawn.keys()):
            app, home = self.types.schema.at(place), place.rpartition(EACH)[0]
            if not place.startswith(("apps.", "os.")) or place.startswith((*self.program.kept, *given)):
                continue
            if home and not app.key(home + EACH):
                yield from self._shuffle(app, home)
                continue
            if home + EACH in self._lists_read and any(isinstance(each, list) for each in app.samples(home)):
                yield from self._without_the_user(app, home)
                if len(app.samples(home + EACH)) >= _FEWEST_THINNED and home not in filled:
                    yield f"start.thin({home!r})"
            if app.type_at(place).kind == "number" and app.is_itemised(outer_place(place)):
                yield self._trade(app, outer_place(place), needs)
            elif varied := [*self._vary(app, place)]:
                yield from (*varied, *self._mirrors(app, place))

    def _without_the_user(self, app: AppSchema, home: str) -> Iterator[str]:
        """A list of people may hold the user too, and nobody could tell whether that one counts."""
        for name in sorted(app.user_names.intersection(map(str, app.samples(f"{home}{EACH}.name")))):
            yield f"start.exclude({home!r}, {name!r}, 'name')"

    def _trade(self, app: AppSchema, place: str, needs: set[str]) -> str:
        """A total may follow from the lines, so the records trade both, with all else that is not read."""
        types = {key: app.type_at(f"{place}.{key}") for key in app.keys(place)}
        kept = [
            key
            for key, own in types.items()
            if key in (app.key(place), app.title(place))
            or own.kind in ("day", "moment")
            or (own.kind != "number" and own.place in needs)
        ]
        return f"start.shuffle({place.removesuffix(EACH)!r}, {kept!r})"

    def _shuffle(self, app: AppSchema, home: str) -> Iterator[str]:
        """Records without an id, such as the days of a forecast, trade all but their dates."""
        keys = app.keys(home + EACH)
        dated = [key for key in keys if app.type_at(f"{home}{EACH}.{key}").kind in ("day", "moment")]
        if dated and all(isinstance(each, list) for each in app.samples(home)):
            yield f"start.shuffle({home!r}, {dated!r})"

    def _vary(self, app: AppSchema, place: str) -> Iterator[str]:
        own, samples = app.type_at(place), app.samples(place)
        home, _, key = place.rpartition(f"{EACH}.")
        if not samples or own.to or (EACH in place and self._is_gone_by(app, home + EACH, key)):
            return
        is_a_code = (
            EACH not in place
            and _CODE.fullmatch(str(samples[0]))
            and not _DATE_OR_MASK.search(str(samples[0]))
        )
        if (clock := app.clock_fields(home + EACH)) and key in clock:
            yield from [f"start.vary({place!r}, range(0, 60, 5))"] * (key == clock[1])
        elif own.kind == "option" and None not in (stored := [each for each, _ in own.labels]):
            yield f"start.vary({place!r}, {stored!r})"
        elif own.kind in ("number", "switch", "time") or (own.kind == "text" and is_a_code):
            yield f"start.vary({place!r})"

    def _mirrors(self, app: AppSchema, place: str) -> Iterator[str]:
        """A record that stands in two lists, as a running meeting does, must not contradict itself."""
        home, _, key = place.rpartition(f"{EACH}.")
        title, own = app.title(home + EACH), app.samples(home + EACH)
        others = (each.removesuffix(EACH) for each in app.collections if each.startswith("apps."))
        for other in others if title and home and EACH not in home else ():
            if other == home or EACH in other or not all(isinstance(e, list) for e in app.samples(other)):
                continue
            twins = [
                (one, copy)
                for one in own
                for copy in app.samples(other + EACH)
                if all(one.get(each) == copy.get(each) is not None for each in (title, key))
            ]
            shared = (k for k in app.keys(home + EACH) if all(a.get(k) == b.get(k) for a, b in twins))
            unique = (k for k in shared if k != key and len({str(one.get(k)) for one in own}) == len(own))
            if twins and (by := next(unique, None)):
                yield f"start.mirror({home!r}, {other!r}, {key!r}, by={by!r})"

    def _is_gone_by(self, app: AppSchema, place: str, key: str) -> bool:
        """Whether steps or the instruction may find a record by this key."""
        taken = (
            app.place_of(own)
            for call in self.program.calls("goal", "visit")
            for own in call.operation.arguments
        )
        picked = (each.source.type.item for each in self.program.picks if each.source)
        return key in app.named_by(place) and place in (*taken, *(each.place for each in picked if each))

    def _picks_hold(self) -> Iterator[str]:
        """A record that was picked from a filtered list must still be in it."""
        for pick in self.program.picks:
            if pick.source and pick.title and isinstance(self.program.resolved(pick.source), Over):
                holds = self.types.contains(
                    self.types.names(pick.source, pick.title), Picked(pick.name, TEXT)
                )
                yield f"start.require({code_of(holds)}, {f'the {pick.name} in its list'!r})"

    def _decoys(self, statement: Statement) -> Iterator[str]:
        for value in (
            () if isinstance(statement, Call) and statement.role != "goal" else expressions_of(statement)
        ):
            own = Name(statement.name, value.type) if isinstance(statement, Let) else value
            if isinstance(value, Over) and not is_late(value):
                for holds, decoy in self._decoys_of(value, own):
                    yield from self._preferring(code_of(holds), decoy)

    def _preferring(self, condition: str, decoy: str) -> Iterator[str]:
        if condition not in (*self.findings.hopeless, *self._preferred):
            self._preferred.add(condition)
            yield f"start.prefer({condition}, {condition if self.marks_decoys else decoy!r})"

    def _decoys_of(self, node: Over, named: Expr) -> Iterator[tuple[Expr, str]]:
        def count(items: Expr) -> Expr:
            return Apply("count", (items,), NUMBER)

        if node.function == "where":
            yield Apply(">", (count(named), Constant(1, NUMBER)), SWITCH), "several matches"
            for clause in clauses_of(node.body):
                holds = Apply(">", (count(without_clause(node, clause)), count(named)), SWITCH)
                yield holds, "a record that one condition leaves out"
        elif node.function in ("largest", "smallest", "top", "bottom"):
            yield (
                Apply(">", (count(node.of), *(node.arguments or [Constant(1, NUMBER)])), SWITCH),
                "a runner-up",
            )
            if isinstance(filtered := self.program.resolved(node.of), Over) and filtered.function == "where":
                peak = replace(node, function="highest" if node.function in ("largest", "top") else "lowest")
                yield (
                    Apply("!=", (replace(peak, of=filtered.of), peak), SWITCH),
                    "a better one that is left out",
                )

    def _unmet(self, block: Block) -> Lines:
        for statement in block:
            if (
                isinstance(statement, Let)
                and statement not in self.program.facts
                and not is_late(statement.value)
            ):
                yield f"{statement.name} = {code_of(statement.value)}"
            yield from self._decoys(statement)
            match statement:
                case If(test=test, parameter=parameter):
                    drawn = f"self.p.{parameter}"
                    yield f"start.require(bool({code_of(test)}) == {drawn}, 'the case that was drawn')"
                    yield from branches(drawn, *map(self._unmet, (statement.then, statement.otherwise)))
                case For(of=of) if has_a_goal(statement.body) and getattr(of, "function", "") != "list":
                    yield f"start.require(len({self._left_to_do(statement)}) > 0, 'a record to act on')"
                    yield from self._preferring(f"len({code_of(of)}) > 1", "several matches")
                    yield from self._none_there_yet(statement)
                case Call(role="goal") if not any(map(is_late, statement.arguments.values())):
                    bound = Bound(statement, self.types)
                    for path, value in statement.operation.start.items():
                        if names_in([path, value]):
                            yield f"start.set({bound.code(path)}, {bound.stored(value)})"
                    yield from filter(None, (self.undoing(bound, each) for each in bound.asked))

    def _none_there_yet(self, loop: For) -> Lines:
        """A record that stands for an item, as one in a cart does, is not made a second time."""
        goals = (
            Bound(each, self.types) for each in loop.body if isinstance(each, Call) and each.role == "goal"
        )
        edits = [
            edit
            for each in goals
            if each.effect.kind == "create" and (edit := self.undoing(each, each.effect))
        ]
        return under(f"for {loop.variable} in {code_of(loop.of)}", edits) if edits else []

    def _left_to_do(self, loop: For) -> str:
        first, items = loop.body[0], code_of(loop.of)
        is_open = Bound(first, self.types).is_open() if isinstance(first, Call) else None
        return f"[{loop.variable} for {loop.variable} in {items} if {is_open}]" if is_open else items

    def undoing(self, bound: Bound, effect: Effect) -> str | None:
        """The edit after which there is something to do. None if the program reads that value."""
        place, path = shape_of(effect.path), bound.code(effect.path)
        if place in self._read or place + EACH in self._lists_read:
            return None
        if self.program.stated and bound.call.site not in self.program.stated.undone:
            return None
        if effect.kind in ("add", "remove"):
            edit = "exclude" if effect.kind == "add" else "include"
            return f"start.{edit}({path}, {_member(bound, effect)})"
        key = bound.app.key(place + EACH)
        if effect.kind == "create" and names_in(effect.fields.get(key or "")):
            return f"start.exclude({path}, {bound.code(effect.fields[key or ''])}, {key!r})"
        if effect.kind != "set" or bound.moment(effect) is not None:
            return None
        arguments = [*map(bound.call.operation.argument, names_in(effect.value))]
        value, kinds = bound.stored(effect.value), [each.type for each in arguments]
        is_a_flag = all(isinstance(each, bool) for each in bound.app.samples(place))
        if kinds == ["switch"] or (isinstance(effect.value, bool) and is_a_flag and bound.app.samples(place)):
            return f"start.set({path}, {({'True': 'False', 'False': 'True'}).get(value, f'not ({value})')})"
        if not kinds and effect.before is not None:
            return f"start.set({path}, {effect.before!r})"
        if kinds in (["text"], ["number"]) and self._is_made_up(bound, arguments[0].name):
            return f"start.clear_if({path}, {value})"
        if kinds == ["option"] and len(arguments[0].options) > 1:
            choices = repr([each.stored for each in arguments[0].options])
            return f"start.set_other({path}, {value}{f', {choices}' * (choices != '[False, True]')})"
        return None

    def _is_made_up(self, bound: Bound, name: str) -> bool:
        nodes = list(self.program.behind(bound.call.arguments[name]))
        is_looked_up = any(isinstance(each, Field | Stored) for each in nodes)
        return not is_looked_up and any(isinstance(each, Picked) for each in nodes)

    def _look_alikes(self) -> Iterator[str]:
        values = (value for each in statements_in(self.program.body) for value in expressions_of(each))
        picked = {code_of(own): own for value in values for own in nodes_in(value) if _is_picked(own)}
        for number, record in enumerate(picked.values() if self.findings.has_look_alikes else ()):
            assert isinstance(record, Apply)
            place, app = record.type.place, self.types.schema.at(record.type.place)
            home, key = place.removesuffix(EACH), app.key(place)
            is_plain = key and EACH not in home and home.startswith(("apps.", "os.")) and app.samples(home)
            if is_plain and isinstance(app.samples(home)[0], list) and place not in self._lists_read:
                title, name = record.arguments[1:]
                parts = {"name": name}
                path = template_code(f"{escape(home)}[{getattr(title, 'value', '')}={{name}}]", parts)
                forms = app.own.words.look_alike
                names = [
                    fill(each, name=placeholder("name"))
                    for each in ([forms] if isinstance(forms, str) else forms)
                ]
                copy = template_code(names, parts)
                own = app.spare_id(place, _FIRST_LOOK_ALIKE + number)
                if not place.startswith(self.program.kept):
                    yield f"start.add_look_alike({path}, {own!r}, {code_of(title)}, {copy})"


def _member(bound: Bound, effect: Effect) -> str:
    """In a list of records, with the key that holds the value."""
    return ", ".join([bound.code(effect.value), *map(repr, effect.fields)])


def _is_picked(expr: Expr) -> bool:
    return isinstance(expr, Apply) and expr.function == "picked_record"
