"""The solutions in examples/mobilegym, on a real checkout."""

from pathlib import Path

import taskkit

SOLUTIONS = Path(__file__).parents[2] / "examples" / "mobilegym" / "solutions.py"


def test_cross_app_solutions_replay(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(tmp_path))
    ids = ["crossapp_commerce.AlipayThankTopIncomeTransfer", "crossapp_work.CountCurrentLogErrorsToWechat"]
    options = {"seeds": [0], "probes": ["solution"], "jobs": 1, "cache": False}
    proofs = taskkit.validate(*ids, solutions=SOLUTIONS, workspace=checkout, **options).tasks
    assert [(proof.id, proof.verdict) for proof in proofs] == [(task, "proven") for task in ids]
