"""The words of a program: its instruction, and the labels of its AnswerSheet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.facts import Slot
from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.format import Argument
from taskkit.appmodel.words import matches
from taskkit.base.names import singular, words
from taskkit.base.templates import escape, placeholder
from taskkit.program.calls import Bound
from taskkit.program.lexicon import Lexicon, fill
from taskkit.program.schema import keys_on
from taskkit.program.tree import (
    Apply,
    Ask,
    Block,
    Call,
    Constant,
    Expr,
    Field,
    For,
    If,
    Mention,
    Name,
    Over,
    Picked,
    Program,
    Stored,
    clauses_of,
    has_a_goal,
    nodes_in,
)  # fmt: skip
from taskkit.program.types import Types

_SILENT = (
    "as_day", "as_time", "as_moment", "as_number", "or_else", "items", "same", "written", "table", "distinct",
)  # fmt: skip
_DATED = ("day", "time", "moment", "month")


class Speaker:
    """Every phrase is a template over the task's parameters."""

    def __init__(self, program: Program, types: Types) -> None:
        self._program = program
        self._types = types
        self._words = types.schema.lexicon.program
        self._turn = 0
        self._app = ""
        self._met: dict[str, str] = {}
        """How to speak of each name that has come up."""
        self._items: dict[str, Expr] = {}

    def instructions(self) -> list[str]:
        sentences = []
        frames = self._words.frames_across_apps if len(self._program.apps) > 1 else self._words.frames
        for turn, frame in enumerate(frames):
            self._turn, self._met, self._app = turn, {}, ""
            app = escape(self._types.schema.of(self._program.apps[0]).name)
            sentence = fill(frame, app=app, goals=self._block(self._program.body))
            sentences.append(sentence[0].upper() + sentence[1:])
        return list(dict.fromkeys(sentences))

    def label(self, question: Ask) -> str:
        value = self._bare(question.value)
        value = self._bare(value.body) if isinstance(value, Over) and value.function == "each" else value
        if question.label:
            own = question.label
        elif isinstance(value, Field | Stored) and value.type.is_plain:
            own = self._field(value.type.place).replace("{{", "{").replace("}}", "}")
        elif (value.type.item or value.type).kind == "record":
            own = self._noun((value.type.item or value.type).place)
        else:
            own = self._words.labels.get(getattr(value, "function", ""), self._words.labels["answer"])
        earlier = self._program.questions[
            : next(at for at, q in enumerate(self._program.questions) if q is question)
        ]
        own = own[:1].upper() + own[1:]
        return f"{own} {len(earlier) + 1}" if own in map(self.label, earlier) else own

    def _say(self, phrase: str, *parts: str, **slots: str) -> str:
        numbered = {f"_{at}": part for at, part in enumerate(parts)}
        return fill(re.sub(r"\$([0-9])", r"$_\1", self._words.phrases[phrase]), **numbered, **slots)

    def _block(self, block: Block) -> str:
        clauses = [clause for each in block if not isinstance(each, Ask) for clause in self._clauses(each)]
        if asked := [each for each in block if isinstance(each, Ask)]:
            tests = [
                self._say("whether", self._test(q.value)) for q in asked if q.value.type.kind == "switch"
            ]
            values = [each.value for each in asked if each.value.type.kind != "switch"]
            phrases = [*([self._values(values)] if values else []), *tests]
            clauses.append(self._say("ask", self._types.schema.lexicon.listed(phrases)))
        return self._types.schema.lexicon.listed(clauses, clauses=True) if clauses else ""

    def _clauses(self, statement: object) -> Iterator[str]:
        match statement:
            case If(test=test):
                condition = self._test(test)
                met = dict(self._met)
                then, self._met = self._block(statement.then), dict(met)
                self._app = ""
                otherwise, self._met = self._block(statement.otherwise), met
                self._app = ""
                phrase = "if_else" if then and otherwise else "if_only" if then else "unless"
                yield self._say(phrase, condition, then or otherwise, otherwise)
            case For(variable=variable, of=of, body=body) if has_a_goal(body):
                items = self._phrase(of)
                is_a_record = of.type.item and of.type.item.kind == "record"
                self._met[variable] = (
                    self._say("that", self._noun(of.type.place)) if is_a_record else self._say("it")
                )
                yield self._say("for", items, self._block(body))
            case Call(role="goal"):
                clause = self._call(Bound(statement, self._types))
                for effect in (each for each in statement.operation.effects if each.kind == "create"):
                    # "That alarm" could now be the new one, so the record is described again.
                    that = self._say("that", self._noun(shape_of(effect.path)))
                    named = self._program.definitions
                    self._met = {k: v for k, v in self._met.items() if v != that or k not in named}
                if statement.result:
                    self._met[statement.result] = self._say(
                        "new", self._noun(shape_of(statement.operation.effects[0].path))
                    )
                is_elsewhere = len(self._program.apps) > 1 and statement.app != self._app
                self._app, app = statement.app, escape(self._types.schema.of(statement.app).name)
                yield self._say("in_app", clause, app=app) if is_elsewhere else clause

    def _call(self, bound: Bound) -> str:
        call, lexicon = bound.call, bound.app.lexicon
        said = {
            name: self._argument(call.operation.argument(name), each) for name, each in call.arguments.items()
        }
        own = [
            each
            for each in lexicon.of_app.operations.get(call.operation.name, ())
            if names_in(each) <= said.keys()
        ]
        if own:
            most = max(len(names_in(each)) for each in own)
            clause = self._in_turn([each for each in own if len(names_in(each)) == most])
            used = names_in(clause)
            for name in used:
                quoted = lexicon.quoted(placeholder(name))
                clause = re.sub(f"{re.escape(quoted)}|{re.escape(placeholder(name))}", f"\0{name}\0", clause)
            clause = re.sub("\0(.*?)\0", lambda found: said[found[1]], clause)
        else:
            clause, used = self._by_effect(bound, said)
        details = []
        for argument in (each for each in call.operation.arguments if each.name in said.keys() - used):
            phrase = (
                f"{argument.type}_detail" if f"{argument.type}_detail" in self._words.phrases else "detail"
            )
            details.append(self._say(phrase, said[argument.name], name=self._name_of(bound, argument)))
        return self._say("with", clause, lexicon.fields(details)) if details else clause

    def _by_effect(self, bound: Bound, said: dict[str, str]) -> tuple[str, set[str]]:
        """The clause, and the arguments that it says."""
        call, effect, lexicon = bound.call, bound.asked[0] if bound.asked else bound.effect, bound.app.lexicon
        arguments = [each for each in call.operation.arguments if each.name in said]
        records = [each for each in arguments if each.type == "record"]
        item = {"item": said[records[-1].name]} if records else {}
        used = {each.name for each in records[-1:]}
        key = Slot(effect.kind, effect.path).keys[-1]
        decider = next(
            (each for each in arguments if each not in records and each.name in names_in(effect.value)), None
        )
        verb = lexicon.verb(key) if item else None
        if effect.kind == "create":
            texts = [each for each in arguments if each.type == "text"]
            rules = (each for each in lexicon.words.creations if each.item == bool(item) and len(texts) == 1)
            if rule := next((each for each in rules if matches(each.match, " ".join(words(key)))), None):
                forms = [
                    each.replace(lexicon.words.quoted.replace("$text", "$name"), "$item") for each in rule.say
                ]
                return fill(
                    self._in_turn(forms).replace("$name", "$item"), text=said[texts[0].name], **item
                ), used | {texts[0].name}
            if verb and not texts:
                return fill(self._in_turn(verb.on), **item), used
            return self._say(
                "create_for" if item else "create", self._noun(shape_of(effect.path)), **item
            ), used
        value = call.arguments[decider.name] if decider else None
        is_on = effect.kind == "add" or (
            effect.value is True if value is None else getattr(value, "value", None)
        )
        if (
            verb
            and isinstance(is_on, bool)
            and (effect.kind != "set" or isinstance(effect.value, bool) or decider)
        ):
            return fill(self._in_turn(verb.on if is_on else verb.off), **item), used | {
                decider.name if decider else ""
            }
        if decider:
            slots = {"subject": self._name_of(bound, decider), "value": said[decider.name], **item}
            phrase = ("switch" if decider.type == "switch" else "set") + "_of" * bool(item)
            return self._say(phrase, **slots), used | {decider.name}
        if item and effect.kind == "delete":
            return self._in_turn(lexicon.say("delete", **item)), used
        label = (
            call.operation.label
            if self._is_a_name(bound, call.operation.label)
            else " ".join(words(call.operation.name))
        )
        return self._say("press_for" if item else "press", subject=escape(label), **item), used

    def _argument(self, argument: Argument, value: Expr) -> str:
        if argument.type == "switch" and isinstance(value, Constant):
            vocabulary = self._types.schema.lexicon.vocabulary
            return vocabulary.on if value.value else vocabulary.off
        return self._phrase(value)

    def _name_of(self, bound: Bound, argument: Argument) -> str:
        if argument.type in ("switch", "option") and self._is_a_name(bound, argument.label):
            return fill(bound.app.lexicon.words.label, label=escape(argument.label))
        if argument.name in self._words.fields:
            return self._words.fields[argument.name]
        stores = bound.app.stores_of(bound.call.operation, argument)
        return self._field(stores[0]) if stores else " ".join(words(argument.name))

    def _is_a_name(self, bound: Bound, label: str) -> bool:
        """The words beside a record's switch are the record's own."""
        return any(map(str.isalpha, label)) and repr(label) not in repr(bound.app.world.state["apps"])

    def _in_turn(self, choices: Sequence[str]) -> str:
        return choices[self._turn % len(choices)]

    def _values(self, values: Sequence[Expr]) -> str:
        """Several fields of one record name it once."""

        def owner(value: Expr) -> Expr | int:
            own = self._bare(value)
            return own.of if isinstance(own, Field) else id(value)

        lexicon = self._types.schema.lexicon
        phrases: list[str] = []
        for of, group in groupby(values, key=owner):
            own = list(group)
            if isinstance(of, int) or len(own) == 1:
                phrases += map(self._phrase, own)
            else:
                names = lexicon.listed([self._field(self._bare(each).type.place) for each in own])
                phrases.append(self._say("field", names, self._phrase(of)))
        return lexicon.listed(phrases)

    def _phrase(self, expr: Expr) -> str:
        if isinstance(expr, Name) and expr.name in self._met:
            return self._met[expr.name]
        if isinstance(expr, Name):
            phrase = self._phrase(self._program.definitions[expr.name])
            alike = [each for each in self._program.definitions.values() if each.type == expr.type]
            if expr.type.kind == "record" and len(alike) == 1:
                self._met[expr.name] = self._say("that", self._noun(expr.type.place))
            return phrase
        match expr:
            case Constant(value=value, type=own) if own.item:
                return self._list(expr)
            case Constant(value=value, type=own):
                return self._spelt(escape(str(dict(own.labels).get(value, value))), expr)
            case Picked(name=name):
                return self._spelt(placeholder(name), expr)
            case Stored(type=own):
                return (
                    self._list(expr)
                    if own.item
                    else self._say("own", self._field(own.place), in_app=self._in(own.place))
                )
            case Field(of=of):
                if self._is_the_item(of):
                    return self._field(expr.type.place)
                name = self._nouns(expr.type.place) if expr.type.item else self._field(expr.type.place)
                return self._say("field", name, self._phrase(of))
            case Mention(arguments=values):
                return self._say("mention", self._values(values))
            case Over():
                return self._over(expr)
        return self._applied(expr)

    def _applied(self, expr: Apply) -> str:
        function, parts = expr.function, expr.arguments
        if function in _SILENT:
            return self._phrase(parts[0])
        if function == "hour_and_minute":
            of = self._bare(parts[0])
            assert isinstance(of, Field)
            name = self._words.fields["time"]
            return name if self._is_the_item(of.of) else self._say("field", name, self._phrase(of.of))
        if function in ("picked_record", "named", "given"):
            name = self._phrase(parts[-1])
            if not name.startswith(self._types.schema.lexicon.quoted("")[:1]):
                return self._say("called", self._noun(expr.type.place), name)
            lexicon = self._lexicon(expr.type.place)
            return lexicon.item(keys_on(expr.type.place)[-1], name[1:-1])
        if function in ("referred", "entry"):
            own = self._bare(parts[-1])
            is_a_key = isinstance(own, Field) and not own.type.place
            return self._phrase(own.of if isinstance(own, Field) and is_a_key else parts[-1])
        if function == "list":
            return self._values(parts)
        if function == "joined":
            pieces = (
                escape(str(p.value)) if isinstance(p, Constant) else self._inside_quotes(p) for p in parts
            )
            return self._types.schema.lexicon.quoted("".join(pieces))
        if function == "+" and isinstance(parts[0], Apply) and parts[0].function == "today":
            return self._words.phrases.get(f"today+{self._phrase(parts[1])}") or self._say(
                "from_today", self._phrase(parts[1])
            )
        if function in ("+", "-") and parts[1].type.kind == "span" != expr.type.kind:
            function = "later" if function == "+" else "earlier"
        if function == "not" and isinstance(own := self._bare(parts[0]), Field | Stored):
            return self._say("is_off", self._phrase(own))
        phrases = [self._test(each) if each.type.kind == "switch" else self._phrase(each) for each in parts]
        return self._say(function, *phrases)

    def _is_the_item(self, expr: Expr) -> bool:
        """Of the list that is being filtered or ranked, or the record that has its id in another."""
        if isinstance(expr, Apply) and expr.function in ("referred", "entry"):
            key = self._bare(expr.arguments[-1])
            return isinstance(key, Field) and not key.type.place and self._is_the_item(key.of)
        return isinstance(expr, Name) and expr.name in self._items

    def _test(self, test: Expr) -> str:
        return (
            self._say("is_on", self._phrase(test))
            if isinstance(self._bare(test), Field | Stored)
            else self._phrase(test)
        )

    def _inside_quotes(self, part: Expr) -> str:
        own = self._bare(part)
        return placeholder(own.name) if isinstance(own, Picked) else f"<{self._phrase(part)}>"

    def _over(self, expr: Over) -> str:
        if expr.function == "where":
            return self._list(expr)
        ranks = expr.function in ("largest", "smallest", "top", "bottom")
        whole, tests = self._filters(expr.of) if ranks else (expr.of, "")
        slots = {"of": "", "among": self._say("among_those", tests) if tests else "", "in_app": ""}
        if not ranks:
            slots["of"] = self._phrase(whole)
        elif isinstance(whole, Stored | Constant):
            slots["in_app"] = self._in(whole.type.place)
        else:
            slots["among"] = self._say("among_all", self._with_tests(self._phrase(whole), tests))
        self._items[expr.variable], self._met[expr.variable] = expr.of, self._say("it")
        place = (expr.of.type.item or expr.type).place
        slots |= {"by": self._phrase(expr.body), "noun": self._noun(place), "nouns": self._nouns(place)}
        is_dated = ranks and expr.body.type.kind in _DATED
        return self._say(expr.function + "_date" * is_dated, *map(self._phrase, expr.arguments), **slots)

    def _list(self, expr: Expr) -> str:
        whole, tests = self._filters(expr)
        if not isinstance(whole, Stored | Constant):
            return self._with_tests(self._phrase(whole), tests)
        return self._with_tests(
            self._say("all", self._nouns(whole.type.place), in_app=self._in(whole.type.place)), tests
        )

    def _with_tests(self, whole: str, tests: str) -> str:
        return self._say("where", whole, tests) if tests else whole

    def _filters(self, expr: Expr) -> tuple[Expr, str]:
        """The list before any filter, and the words for those."""
        tests: list[str] = []
        while isinstance(expr := self._program.resolved(expr), Over) and expr.function == "where":
            self._items[expr.variable], self._met[expr.variable] = expr.of, self._say("it")
            tests[:0] = map(self._filter, clauses_of(expr.body))
            expr = expr.of
        return expr, self._words.phrases["and_whose"].join(tests)

    def _filter(self, test: Expr) -> str:
        is_denied = isinstance(test, Apply) and test.function == "not"
        flag = self._bare(test.arguments[0] if isinstance(test, Apply) and is_denied else test)
        if not isinstance(flag, Field):
            first = next(
                (each for each in nodes_in(test) if isinstance(each, Field | Constant | Picked)), None
            )
            return self._say("whose" if isinstance(first, Field) else "for_which", self._phrase(test))
        name = self._phrase(flag)
        kind = "are" if matches(self._words.adjectives, name) else "have"
        return self._say(f"that_{kind}" + "_not" * is_denied, name)

    def _spelt(self, template: str, expr: Expr) -> str:
        is_text = expr.type.kind in ("text", "option")
        return self._types.schema.lexicon.quoted(template) if is_text else template

    def _bare(self, expr: Expr) -> Expr:
        while isinstance(expr := self._program.resolved(expr), Apply) and expr.function in _SILENT:
            expr = expr.arguments[0]
        return expr

    def _in(self, place: str) -> str:
        app = escape(self._types.schema.at(place).name)
        return self._say("of_app", app=app) if len(self._program.apps) > 1 else ""

    def _lexicon(self, place: str) -> Lexicon:
        return self._types.schema.at(place).lexicon

    def _noun(self, place: str) -> str:
        name = keys_on(place)[-1]
        return escape(self._lexicon(place).noun(name) or self._words.fields.get("record") or singular(name))

    def _nouns(self, place: str) -> str:
        name = keys_on(place)[-1]
        return escape(self._lexicon(place).nouns(name) or self._words.fields.get("record") or name)

    def _field(self, place: str) -> str:
        """By the app's words, its label on a page, the general words, or else its key."""
        keys, app = keys_on(place), self._types.schema.at(place)
        shown = (each for view in app.model.views for each in view.shows if shape_of(each.path) == place)
        label = next((each.label for each in shown if each.label), None)
        known = app.lexicon.field(keys, label or "")
        own = [word for word in words(keys[-1]) if word not in ("id", "is")] or ["id"]
        general = self._words.fields.get("_".join(own))
        if label and not known and words(label) != own:
            return fill(app.lexicon.words.label, label=escape(label))
        return escape(known.say if known else general or " ".join(own))
