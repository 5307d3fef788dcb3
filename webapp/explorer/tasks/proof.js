// A proof: each probe's result, and the counterexample of each that failed.

import { h } from "../lib/dom.js";
import { changeList, chip, counted, problemBox, stepList } from "../lib/parts.js";

export function verdictChip({ verdict, basis }) {
  if (basis !== "written") return chip(verdict ?? "not run");
  const shown = chip(verdict, "When it was written. Prove it to try it on the apps as they are now.");
  shown.classList.add("earlier");
  return shown;
}

/** `replayLink(probe)` gives the address that steps through a counterexample. */
export function proofReport(proof, pictures, replayLink = null) {
  const byName = Map.groupBy(proof.probes, (probe) => probe.name);
  const failures = [...byName.values()].flatMap((runs) => {
    const failed = runs.filter(({ status }) => status === "failed");
    return failed.length ? [counterexample(failed, pictures, replayLink)] : [];
  });
  const warnings = new Set(proof.probes.filter(({ warning }) => warning).map(({ name, warning }) => `${name}: ${warning}`));
  return [
    proof.error && problemBox({ message: proof.error }),
    proof.lacks_data.length > 0 && h("p.quiet", `These data files are empty: ${proof.lacks_data.join(", ")}`),
    h("div.probes", [...byName].map(probeChip)),
    proof.tried && triedLine(proof.tried),
    failures,
    [...warnings].map((text) => h("p.warning", text)),
  ];
}

function triedLine({ wrong_refused, right_accepted, not_tried }) {
  const counts = `The judge refused ${counted(wrong_refused, "wrong run")}, and accepted ${counted(right_accepted, "right run")}.`;
  return h("div.tried", h("p.quiet", counts), not_tried.map((what) => h("p.quiet", `Not tried: ${what}`)));
}

function probeChip([name, runs]) {
  const status = ["failed", "passed", "skipped"].find((each) => runs.some((run) => run.status === each));
  const own = runs.filter((run) => run.status === status);
  const shown = chip(status, own[0].reason ?? `Passed on seeds ${own.map(({ seed }) => seed).join(", ")}`);
  shown.textContent = `${{ failed: "✗", passed: "✓", skipped: "–" }[status]} ${name}`;
  return shown;
}

function counterexample(failed, pictures, replayLink) {
  const probe = failed.find((each) => each.counterexample) ?? failed[0];
  const example = probe.counterexample;
  const picture = pictures[probe.screenshot];
  const part = (title, content) => [h("h4", title), content];
  const steps = example?.steps.map((step, index) => ({ ...(step.id ? step : { id: step }), label: index === example.broke_at && "Breaks here" }));
  return h(
    "article.counterexample",
    h(
      "div",
      h("div.row", h("strong", `${probe.name} fails on seed ${failed.map(({ seed }) => seed).join(", ")}`), example && replayLink && h("a", { href: replayLink(probe) }, "Step through it")),
      h("p", probe.reason),
      example && [
        h("blockquote", example.instruction),
        steps.length > 0 && part("Steps", stepList(steps)),
        example.edits.length > 0 && part("Then, in the state", h("ul", example.edits.map((edit) => h("li", edit)))),
        example.answers.length > 0 && part(example.submitted ? "Answer" : "Answer, not submitted", h("code", JSON.stringify(example.answers))),
        part("What was judged", changeList(example.diff, "Nothing had changed.")),
      ],
      probe.cause && h("p", `Mend it in the ${probe.cause.kind} `, h("code", `${probe.cause.name} (${probe.cause.file}:${probe.cause.line})`)),
      probe.reproduce && h("p", h("code.quiet", probe.reproduce)),
    ),
    picture && h("img.shot", { src: picture, alt: "The phone at the end of this run" }),
  );
}
