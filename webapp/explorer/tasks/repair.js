// The edits that would mend a task. Their diff is shown before anything is written.

import { call } from "../lib/api.js";
import { codeBlock } from "../lib/code.js";
import { fill, h } from "../lib/dom.js";
import { chip, problemBox, runIn, section } from "../lib/parts.js";

export function repairPanel(task, onApplied) {
  const element = h("div.repair");

  async function apply() {
    const done = await call("apply_fix", { task }).catch((problem) => problem);
    const refusal = done instanceof Error ? done.message : done.files.find((each) => each.not_written)?.not_written;
    fill(element, refusal ? problemBox({ message: refusal }) : h("p", { role: "status" }, "The edits are written."));
    onApplied();
  }

  function show({ tasks, shared, files }) {
    const outcome = ({ after, edits, left }) => [
      h("p", "With the edits it is ", chip(after)),
      h("ul", edits.map((edit) => h("li", edit))),
      left.map(({ finding, remedy }) => problemBox({ message: finding, remedy })),
    ];
    fill(
      element,
      section(
        "Fix",
        tasks.length ? tasks.map(outcome) : h("p.quiet", "There is nothing to mend."),
        shared.map(({ file, tasks: users }) => h("p.warning", `The edit of ${file} may change the scores of ${users.join(", ")}.`)),
        files.map(({ file, diff }) => codeBlock(diff, file)),
        files.length > 0 && h("button.primary", { onclick: apply }, "Apply"),
      ),
    );
  }

  return { element, propose: () => runIn(element, "Looking for edits", "find_fix", { task }, show) };
}
