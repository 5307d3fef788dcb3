// From a stopped recording to a saved task: choose, word, prove, save.

import { link } from "../lib/address.js";
import { call } from "../lib/api.js";
import { codeBlock } from "../lib/code.js";
import { debounced, fill, h, refill, turns } from "../lib/dom.js";
import { chip, counted, problemBox, runIn, section, stepList } from "../lib/parts.js";
import { proofReport } from "../tasks/proof.js";
import { goalList, parameterList } from "./choosing.js";

/** What a person wrote and chose stays, as far as the recording still has it. */
export function choicesFor({ effects, values }, kept) {
  const isNew = ({ path }) => !kept?.offered.includes(path);
  const isGoal = (effect) => (isNew(effect) ? effect.suggested : kept.choices.goals.includes(effect.path));
  const parameters = Object.entries(kept?.choices.parameters ?? {}).filter(([name, labels]) =>
    values.some((value) => value.name === name && value.options[0].label === labels[0]),
  );
  return {
    ...(kept?.choices ?? { name: null, suite: null, templates: null }),
    goals: effects.filter(isGoal).map(({ path }) => path),
    parameters: Object.fromEntries(parameters),
  };
}

/** Only a whole word, and only if it stands once: anything else would be a guess. */
function replaced(text, from, to) {
  const escaped = from.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const pattern = new RegExp(from.startsWith("{") ? escaped : `(?<![\\w{])${escaped}(?![\\w}])`, "g");
  return from.startsWith("{") || text.match(pattern)?.length === 1 ? text.replace(pattern, () => to) : text;
}

export function draftStage(recording, choices, { onResume, onRestart }) {
  const [goals, parameters, outcome, code] = [h("div"), h("div"), h("div.outcome"), h("div")];
  const turn = turns();
  let proving = null;

  async function preview() {
    const isLatest = turn();
    const asked = ["preview", "draft_outcome"].map((each) => call(each, { choices }).catch((problem) => problem));
    const [shown, earlier] = await Promise.all(asked);
    if (!isLatest()) return;
    if (earlier.saved) return saved(earlier.saved);
    prove.disabled = shown instanceof Error;
    code.classList.toggle("stale", shown instanceof Error);
    if (shown instanceof Error) return fill(outcome, problemBox(shown));
    fill(outcome);
    [name.placeholder, suite.placeholder] = [shown.name, shown.suite];
    if (!choices.templates && document.activeElement !== wording) wording.value = shown.templates.join("\n");
    fill(code, codeBlock(shown.code, shown.file));
    if (earlier.proven) proven(earlier.proven);
  }
  const previewSoon = debounced(preview, 250);

  /** Any edit makes the proof void. */
  function edited() {
    proving?.drop();
    proving = null;
    turn();
    prove.disabled = save.disabled = true;
    previewSoon();
  }

  /** Wording that was edited by hand follows a value that begins or ceases to vary. */
  function reword(value, varies) {
    const pair = [value.options[0].label, `{${value.name}}`];
    const [from, to] = varies ? pair : pair.reverse();
    choices.templates &&= choices.templates.map((text) => (text.includes(to) && varies ? text : replaced(text, from, to)));
    if (choices.templates) wording.value = choices.templates.join("\n");
    listed();
  }

  function listed() {
    refill(goals, goalList(recording.effects, choices, listed));
    refill(parameters, parameterList(recording.values, choices, reword, edited));
    edited();
  }

  function proven({ proof, pictures, dropped, code: source, file }) {
    save.disabled = proof.verdict !== "proven";
    fill(code, codeBlock(source, file));
    const leftOut = h("details", h("summary", `${counted(dropped.length, "value")} left out`), h("ul", dropped.map((why) => h("li", why))));
    fill(outcome, h("p", chip(proof.verdict), " ", proof.samples[0]?.instruction), dropped.length > 0 && leftOut, proofReport(proof, pictures));
  }

  async function startProof() {
    prove.disabled = true;
    proving = runIn(outcome, "Trying it", "prove_draft", { choices }, proven);
    await proving.settled;
    prove.disabled = false;
  }

  async function saveDraft() {
    save.disabled = true;
    const task = await call("save_draft", { choices }).catch((problem) => problem);
    if (task instanceof Error) return fill(outcome, problemBox(task));
    saved(task);
  }

  function saved(task) {
    prove.disabled = true;
    fill(outcome, h("p.saved", { role: "status" }, chip(task.verdict), " Saved as ", h("a", { href: link("task", task.id) }, task.id)));
  }

  const text = (key) => h("input", { value: choices[key] ?? "", spellcheck: "false", oninput: ({ target }) => ((choices[key] = target.value.trim() || null), edited()) });
  const [name, suite] = [text("name"), text("suite")];
  const reworded = ({ target }) => ((choices.templates = target.value.trim() ? target.value.split("\n") : null), edited());
  const wording = h("textarea", { rows: 4, "aria-label": "Instruction", value: choices.templates?.join("\n") ?? "", oninput: reworded });
  const prove = h("button.primary", { onclick: startProof }, "Prove");
  const save = h("button.primary", { onclick: saveDraft }, "Save");
  const element = h(
    "div.draft",
    h(
      "div",
      h("div.row", h("h2", "Draft"), h("div.row", h("button", { onclick: onResume }, "Record more"), h("button", { onclick: onRestart }, "Start again"))),
      h("details", h("summary", `The solution has ${counted(recording.steps.length, "step")}`), stepList(recording.steps)),
      section("Goal", h("p.quiet", "The judge asks for what is ticked. The rest may change."), goals),
      section("Parameters", h("p.quiet", "What is ticked varies from seed to seed."), parameters),
      section("Instruction", h("p.quiet", "One phrasing a line."), wording),
      h("div.names", h("label", "Name", name), h("label", "Suite", suite)),
    ),
    h("div", h("div.row", h("h2", "Task"), h("div.row", prove, save)), outcome, code),
  );
  listed();
  previewSoon.flush();
  return { element, onKey: (key) => (key === "p" ? () => prove.click() : null), leave: () => proving?.drop() };
}
