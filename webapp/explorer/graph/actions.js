// A screen's actions: what each changes, and the task that one click makes of it.

import { link } from "../lib/address.js";
import { codeBlock } from "../lib/code.js";
import { fill, h } from "../lib/dom.js";
import { breakable, changeList, chip, runIn } from "../lib/parts.js";

/** `made` keeps each action's outcome in sight while the panel is drawn anew. */
export function actionList(app, actions, made, isVisiting) {
  if (!actions.length) return h("p.quiet", "This screen declares none.");
  return h(
    "ul.actions",
    actions.map((action) => {
      if (!made.has(action.id)) made.set(action.id, maker(app, action));
      const { button, outcome } = made.get(action.id);
      return h(
        "li",
        h("div.row", h("div", h("strong", action.label || action.id), h("code.quiet", breakable(action.id))), button),
        effect(action, isVisiting),
        outcome,
      );
    }),
  );
}

function effect({ id, status, cause, note, steps, changes }, isVisiting) {
  if (!status) return h("p.quiet", isVisiting ? "Being tried…" : "Not tried.");
  if (status !== "worked") return h("p", chip(status), " ", cause);
  const saver = steps.at(-1)?.id ?? id;
  const changed = changeList(changes, "It changes nothing that a judge sees.");
  return [note && h("p.quiet", `Note: ${note}.`), saver === id ? changed : h("details", h("summary", `What ${saver} then changes`), changed)];
}

function maker(app, action) {
  const outcome = h("div.outcome");
  async function make() {
    button.disabled = true;
    const show = (result) => fill(outcome, madeTask(result));
    await runIn(outcome, "Starting the browser", "make_task", { app, action: action.id }, show).settled;
    button.disabled = false;
  }
  const named = { onclick: make, "data-key": action.id, "aria-label": `Make a task of ${action.label || action.id}` };
  const button = h("button.small", named, "Make task");
  return { button, outcome };
}

function madeTask({ task, code }) {
  return [
    h("p", chip(task.verdict), " ", task.rejected ? task.id : h("a", { href: link("task", task.id) }, task.id)),
    task.reason && h("p", task.reason),
    task.samples[0] && h("blockquote", task.samples[0].instruction),
    codeBlock(code, task.file),
  ];
}
