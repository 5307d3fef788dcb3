"""Proofs to report, one of each kind."""

from taskkit.appmodel.crawl.record import StateChange
from taskkit.proof.report import (
    Cause,
    Counterexample,
    ProbeResult,
    Sample,
    TaskProof,
    Validation,
    verdict_of,
)

CHANGES = Cause(kind="constant", name="CHAT_CHANGES", file="tasks/chat/app.py", line=12)


def result(name, status="passed", seed=0, **details):
    return ProbeResult(name=name, status=status, seed=seed, **details)


def proof(task_id, *probes, **details):
    samples = [Sample(seed=seed, instruction=f"Send note {seed}", params={}) for seed in range(3)]
    details = {"verdict": verdict_of(list(probes)), "samples": samples, "seconds": 1.5, **details}
    return TaskProof(id=task_id, file="tasks/chat/tasks.py", probes=list(probes), **details)


def damaging(task_id, text="hello", screenshot="shot.png", cause=CHANGES):
    """A task that accepts damage on three seeds, with `text` wherever an app or an author has a say."""
    example = Counterexample(
        instruction=f"Send {text}",
        steps=["chat.open", {"id": "chat.type", "params": {"value": text}}],
        edits=[f"deleted the chat {text}"],
        answers=[text, 3],
        diff=[StateChange(path="apps.chat.chats[id=2]", before={"name": text}, after=None)],
    )
    failure = {"reason": f"the judge accepts the loss of {text}", "cause": cause}
    evidence = {
        "counterexample": example,
        "screenshot": screenshot,
        "reproduce": f"taskkit validate {task_id}",
    }
    return proof(
        task_id,
        result("solution"),
        result("side-effect", "failed", **failure, **evidence),
        *(result("side-effect", "failed", seed, **failure) for seed in (1, 2)),
        solution="own",
    )


def every_kind():
    broken = Counterexample(instruction="Pay", steps=["wallet.open", "wallet.gone", "wallet.pay"], broke_at=1)
    tasks = [
        proof("chat.Sound", result("solution"), solution="own"),
        proof("chat.Warned", result("solution"), result("idle", warning="idling earns 50%"), solution="file"),
        proof("chat.Derived", result("solution"), solution="derived", derived_path=["me.open", "me.mute"]),
        proof(
            "chat.Flaky", result("solution"), result("prefix", flaky=True, reason="accepted"), solution="own"
        ),
        damaging("chat.Send"),
        damaging("chat.Forward"),
        proof("shop.Stale", result("solution", "failed", reason="no such control", counterexample=broken)),
        proof("shop.Unsolved", result("solution", "skipped", reason="it has no optimal_paths")),
        proof("shop.Raises", verdict="error", error="the judge raised KeyError", samples=[]),
        proof("shop.Empty", verdict="error", error="set-up raised", lacks_data=["goods.json"], samples=[]),
        proof("shop.Idle", result("idle", "failed", 2, reason="doing nothing passes")),
    ]
    return Validation(tasks=tasks)
