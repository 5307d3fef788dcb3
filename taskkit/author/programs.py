"""From a program to a proven class in its suite, with the program kept beside it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from taskkit.appmodel.bench import AppBench
from taskkit.appmodel.format import AppModel
from taskkit.appmodel.modelling import bench_for
from taskkit.appmodel.words import words_for
from taskkit.author.building import Order, settle_draft
from taskkit.author.report import Mutants, NewTasks, Skipped
from taskkit.author.staging import Draft, Suite
from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.codegen.names import pascal, snake
from taskkit.crawl.cache import journal_of
from taskkit.program.fitting import fit
from taskkit.program.lexicon import Lexicon
from taskkit.program.reader import read_program
from taskkit.program.schema import AppSchema, Schema
from taskkit.proof.plan import ProofPlan
from taskkit.proof.prove import prove
from taskkit.workspace.apps import App
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import digest_of_text
from taskkit.workspace.session import Session

_SEAL = re.compile(r"# Built from .* Digest: (\w+)\r?\n")


@dataclass(frozen=True)
class ProgramOrder:
    name: str
    text: str
    file: Path
    """As messages name it."""
    models: Mapping[str, AppModel]
    """By the program's name for each app."""
    language: str | None
    replaces: bytes | None


def program_for(app: App, model: AppModel, action: str) -> tuple[str, str] | None:
    """The name and the text of a program that does an action's operation with whatever it needs."""
    doers = (each for each in model.operations if each.verified and action in (s.id for s in each.steps))
    if (operation := next((each for each in doers if each.effects[0].kind == "create"), None)) is None:
        return None
    asked = (each for each in operation.arguments if not each.extra or each.type == "time")
    owner = app.id if app.id.isidentifier() else snake(app.id)
    arguments = ", ".join(
        f"{each.name}=pick()" for each in asked if each.type != "time" or each.name == "time"
    )
    return pascal(operation.name), f"{owner}.{operation.name}({arguments})\n"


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
    seal = _SEAL.match(source := read_text(file))
    if seal is None or seal[1] != digest_of_text(source[seal.end() :]):
        remedy = "Give another name, or remove the file to lose those edits."
        raise TaskkitError(
            "the class was edited since it was built", file=layout.relative(file), remedy=remedy
        )
    return file.read_bytes()


async def build_program(session: Session, wanted: ProgramOrder, order: Order) -> NewTasks:
    layout, benches, apps = session.layout, dict[str, AppBench](), {}
    language = wanted.language or layout.app(next(iter(wanted.models.values())).app).language
    for name, model in wanted.models.items():
        app = layout.app(model.app)
        benches[app.id] = await bench_for(session, app, journal_of(layout, app, order.url))
        words = words_for(layout, app, model)
        lexicons = (Lexicon.of(layout, each, words) for each in (language, app.language))
        apps[name] = AppSchema(model, benches[app.id].world, app.name, *lexicons)
    first, *others = benches.values()
    for bench in others:  # they share one phone, so one lab must know where it is
        bench.observer.lab = first.observer.lab
    first.observer.lab.take_over(await session.phone())
    program = read_program(wanted.text, wanted.file, Schema(apps))
    fitted = await fit(program, Schema(apps), benches, session.report)

    suite = Suite(layout, order.suite)
    dialect = conventions_of(layout).dialect(suite.name, [])
    source = fitted.task_class.source(wanted.name, dialect, suite.task_file(wanted.name), fitted.said)
    kept = suite.program_file(wanted.name)
    source = f"# Built from {kept.parent.name}/{kept.name}. Digest: {digest_of_text(source)}\n{source}"
    draft = Draft(wanted.name, source, None, None, None, suite.shared_code, wanted.text, wanted.replaces)
    session.report(f"proving {suite.name}.{wanted.name}")
    with suite.staged(draft) as staged:
        proof = await prove(session, staged, ProofPlan(tuple(order.seeds)))
    is_at_fault = fitted.fault and proof.verdict not in ("faulty", "error")
    task = settle_draft(
        layout, order, draft, proof.model_copy(update={"verdict": "faulty"}) if is_at_fault else proof, None
    )
    task.reason = fitted.fault if is_at_fault else task.reason
    task.actions = list(
        dict.fromkeys(own for call in program.calls("goal") for own in call.operation.actions)
    )
    task.program_file = None if task.rejected else layout.relative(kept)
    task.mutants = Mutants(refused=fitted.refused, accepted=fitted.accepted)
    return NewTasks(tasks=[task], skipped=[Skipped(subject=task.id, reason=each) for each in fitted.notes])
