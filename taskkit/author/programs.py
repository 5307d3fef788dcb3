"""From a program to a proven class in its suite, with the program kept beside it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import taskkit.program
import taskkit.runtime
from taskkit.appmodel.bench import AppBench
from taskkit.appmodel.crawl.cache import journal_of
from taskkit.appmodel.current_model import bench_for
from taskkit.appmodel.format import AppModel
from taskkit.appmodel.words import words_for
from taskkit.author.drafts import Order, as_json, example_of, settle_draft
from taskkit.author.report import Mutants, NewTasks, Skipped
from taskkit.author.seal import is_as_built, sealed
from taskkit.author.suite import Draft, Suite
from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.phone.crashes import raising_on_second_crash
from taskkit.program.as_spec import spec_of
from taskkit.program.codegen.spec import TaskSpec
from taskkit.program.fitter import Fitted, fit
from taskkit.program.lexicon import Lexicon
from taskkit.program.reader import name_of_app, read_program
from taskkit.program.schema import AppSchema, Schema
from taskkit.program.tree import Program
from taskkit.program.types import Types
from taskkit.program.words import Speaker
from taskkit.proof.plan import ProofPlan
from taskkit.proof.prove import prove
from taskkit.proof.report import ProbeResult, TaskProof
from taskkit.workspace.apps import Language, settings_for
from taskkit.workspace.fingerprint import Contents, digest_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import digest_of_text
from taskkit.workspace.session import Session


@dataclass(frozen=True)
class ProgramOrder:
    name: str
    text: str
    file: Path
    """As messages name it."""
    models: Sequence[AppModel]
    """In the order in which the program names their apps."""
    language: str | None = None
    replaces: bytes | None = None
    family: str | None = None
    template: Path | None = None
    program_before: bytes | None = None
    """The kept program that it takes the place of."""
    best_guess: float = 1
    """The largest share of the seeds on which one fixed guess may pass."""


@dataclass(frozen=True)
class Built:
    """A program's class with its proof. Nothing is written yet."""

    draft: Draft
    proof: TaskProof
    fitted: Fitted
    spec: TaskSpec | None
    screens: dict[str, list[str]]


@cache
def compiler_digest() -> str:
    """Of the code that makes a class of a program."""
    return digest_of(
        *(Contents().of_tree(Path(each.__path__[0])) for each in (taskkit.program, taskkit.runtime))
    )


def schema_of(layout: Layout, bench: AppBench, model: AppModel, language: str) -> AppSchema:
    words = words_for(layout, bench.app, model)
    lexicons = (Lexicon.of(layout, each, words) for each in (language, bench.app.language))
    return AppSchema(model, bench.world, bench.app.name_in(language), *lexicons)


def replaced_class(layout: Layout, suite: Suite, name: str, text: str) -> bytes | None:
    """The class that a new build takes the place of. It refuses if anything of the user's would be lost."""
    file, kept = suite.task_file(name), suite.program_file(name)
    if not kept.is_file():
        return None
    if digest_of_text(read_text(kept)) != digest_of_text(text):
        remedy = "Give another name. To change that task, edit this file and build it."
        raise TaskkitError(f"another program has the name {name}", file=layout.relative(kept), remedy=remedy)
    if not file.exists():
        return None
    if not is_as_built(read_text(file)):
        remedy = "Give another name, or remove the file to lose those edits."
        raise TaskkitError(
            "the class was edited since it was built", file=layout.relative(file), remedy=remedy
        )
    return file.read_bytes()


def locale_of(built: bytes | None) -> Language | None:
    """The language that a built class sets the phone to. A new build keeps it."""
    return "en" if built and all(path.encode() in built for path in settings_for("en")) else None


async def build_program(session: Session, wanted: ProgramOrder, order: Order) -> NewTasks:
    layout, built = session.layout, await try_program(session, wanted, order)
    task, goals = (
        settle_draft(layout, order, built.draft, built.proof, wanted.family),
        built.fitted.task_class.program.calls("goal"),
    )
    task.actions = list(dict.fromkeys(own for call in goals for own in call.operation.actions))
    task.program_file = (
        None if task.rejected else layout.relative(Suite(layout, order.suite).program_file(wanted.name))
    )
    task.mutants = Mutants(refused=built.fitted.refused, accepted=built.fitted.accepted)
    task.spec = as_json(built.spec.model_copy(update={"family": wanted.family})) if built.spec else None
    return NewTasks(
        tasks=[task], skipped=[Skipped(subject=task.id, reason=each) for each in built.fitted.notes]
    )


async def instructions_of(session: Session, wanted: ProgramOrder, url: str | None) -> list[str]:
    """What the task would say. The program is read, and nothing of it is tried."""
    program, schema, _ = await _read(session, wanted, url)
    return list(program.templates or Speaker(program, Types(schema, program)).instructions())


async def _read(
    session: Session, wanted: ProgramOrder, url: str | None
) -> tuple[Program, Schema, dict[str, AppBench]]:
    layout = session.layout
    apps = [layout.app(model.app).in_locale(model.locale) for model in wanted.models]
    benches = {app.id: await bench_for(session, app, journal_of(layout, app, url)) for app in apps}
    lab = benches[apps[0].id].observer.lab
    for bench in benches.values():  # they share one phone, so one lab must know where it is
        bench.observer.lab = lab
    lab.take_over(await session.phone())
    language = wanted.language or apps[0].language
    schema = Schema(
        {name_of_app(m.app): schema_of(layout, benches[m.app], m, language) for m in wanted.models}
    )
    return read_program(wanted.text, wanted.file, schema), schema, benches


async def try_program(session: Session, wanted: ProgramOrder, order: Order) -> Built:
    return await raising_on_second_crash(lambda: _try_program(session, wanted, order), session.discard_phone)


async def _try_program(session: Session, wanted: ProgramOrder, order: Order) -> Built:
    suite = Suite(session.layout, order.suite)
    program, schema, benches = await _read(session, wanted, order.url)
    fitted = await fit(program, schema, benches, session.report, best_guess=wanted.best_guess)

    home = suite.home_of(wanted.name, [*benches], wanted.template)
    written, start = fitted.task_class, fitted.instance
    declaration = written.declaration(start, home.maps)  # one for class and spec, as it names the parameters
    source = sealed(written.source(wanted.name, home, declaration, start.params), wanted.name, wanted.text)
    draft = Draft(
        wanted.name,
        source,
        beside=suite.shared_for(source),
        program=wanted.text,
        replaces=wanted.replaces,
        program_before=wanted.program_before,
    )
    spec = spec_of(written, wanted.name, declaration, start)
    session.report(f"proving {suite.name}.{wanted.name}")
    with suite.staged(draft) as staged:
        proof = await prove(session, staged, ProofPlan(tuple(order.seeds)))
        if fitted.fault and proof.verdict not in ("faulty", "error"):
            failed = ProbeResult(name="solution", status="failed", seed=order.seeds[0], reason=fitted.fault)
            proof = proof.model_copy(update={"verdict": "faulty", "probes": [failed, *proof.probes]})
        if order.with_test and proof.verdict == "proven":
            further = _further_paths(fitted, source, spec)
            draft = suite.with_test(draft, await example_of(session, staged, order.seeds[0], spec, further))
    routes = [(each.get("app"), each["path"]) for each in fitted.routes if each]
    screens = {
        app: sorted({own.node_at(path).id for of, path in routes if of == app})
        for app, own in benches.items()
    }
    return Built(draft, proof, fitted, spec, screens)


def _further_paths(fitted: Fitted, source: str, spec: TaskSpec | None) -> list[str]:
    """What a judge that is code reads, beyond the paths of the task's spec."""
    clock = ["os.time"] * ("def check_goals" in source)
    program = fitted.task_class.program
    if spec and not spec.creates:
        return clock
    stores = (effect.path for call in program.calls("goal") for effect in call.operation.effects)
    named = re.findall(r"\b(?:apps\.\w+|os(?:\.providers)?)\.\w+", "\n".join([source, *stores]))
    return [*dict.fromkeys([*clock, *named])]
