"""A run as JUnit XML: a test suite for each suite, and a test case for each task."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from taskkit.proof.render.findings import findings_of
from taskkit.proof.render.phrases import printable, shortened
from taskkit.proof.render.tally import LACKS_DATA, by_suite, outcome_of
from taskkit.proof.render.text import MAX_SENTENCE, proof_lines
from taskkit.proof.report import TaskProof, Validation

_TAGS = {"faulty": "failure", "error": "error", "unproven": "skipped"}


def junit_of(validation: Validation) -> str:
    root = Element("testsuites", _totals("taskkit validate", validation.tasks))
    del root.attrib["skipped"]  # Jenkins' schema allows it on a suite only
    for name, tasks in by_suite(validation.tasks).items():
        SubElement(root, "testsuite", _totals(name, tasks)).extend(map(_case, tasks))
    indent(root)
    for element in root.iter():
        element.text = element.text and printable(element.text)
        element.attrib = {key: printable(value) for key, value in element.items()}
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _totals(name: str, tasks: Sequence[TaskProof]) -> dict[str, str]:
    tags = Counter(map(_tag, tasks))
    return {
        "name": name,
        "tests": str(len(tasks)),
        "failures": str(tags["failure"]),
        "errors": str(tags["error"]),
        "skipped": str(tags["skipped"]),
        "time": f"{sum(task.seconds for task in tasks):.3f}",
    }


def _tag(proof: TaskProof) -> str | None:
    return "failure" if proof.proof_required else _TAGS.get(proof.verdict)


def _case(proof: TaskProof) -> Element:
    suite, _, name = proof.id.partition(".")
    case = Element(
        "testcase", classname=suite, name=name or suite, file=proof.file, time=f"{proof.seconds:.3f}"
    )
    details = "\n".join(proof_lines(proof))
    if tag := _tag(proof):
        message = shortened((proof.reason or proof.verdict).partition("\n")[0], MAX_SENTENCE)
        probes = ", ".join(finding.probe for finding in findings_of(proof, "failed"))
        outcome = outcome_of(proof)
        kind = probes if outcome == "faulty" and probes else outcome
        if outcome == LACKS_DATA:  # many viewers show no type
            message = f"{outcome}: {message}"
        SubElement(case, tag, message=message, type=kind).text = details
    elif details:
        SubElement(case, "system-out").text = details
    return case
