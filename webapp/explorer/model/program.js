// Writing a program: names from the models, its instruction as it is typed, and its proof.

import { link } from "../lib/address.js";
import { debounced, fill, h } from "../lib/dom.js";
import { chip, runIn, templateOf } from "../lib/parts.js";

const KEPT = "taskkit-program";
const MOST_OFFERS = 12;

/** After an app's name come its lists and operations, and after any other dot the fields of records. */
function offersAfter(owner, models) {
  if (!owner) return models.map(({ name }) => name);
  const model = models.find(({ name }) => name === owner);
  if (!model) return models.flatMap(({ collections }) => collections.flatMap(({ fields }) => fields.map(({ name }) => name)));
  return [...model.collections.map(({ name }) => name), ...model.operations.map(({ signature }) => signature.replace(/\(.*/, "("))];
}

export function programEditor(models) {
  const [offers, wording, outcome] = [h("div.row"), h("div"), h("div.outcome")];
  let reading = null;

  function read() {
    reading?.drop();
    const show = (texts) => fill(wording, texts.map((each) => h("blockquote", templateOf(each))));
    reading = text.value.trim() ? runIn(wording, "Reading", "word_program", { text: text.value }, show) : null;
  }
  const readSoon = debounced(read, 600);

  function edited() {
    localStorage.setItem(KEPT, text.value);
    const [, owner, begun] = text.value.slice(0, text.selectionEnd).match(/(?:([\w)]+)\.)?(\w*)$/);
    const fitting = owner || begun ? offersAfter(owner, models()).filter((each) => each.startsWith(begun) && each !== begun) : [];
    function take(offer) {
      text.setRangeText(offer, text.selectionEnd - begun.length, text.selectionEnd, "end");
      text.focus();
      edited();
    }
    fill(offers, [...new Set(fitting)].slice(0, MOST_OFFERS).map((offer) => h("button.small", { onclick: () => take(offer) }, offer)));
    readSoon();
  }

  function complete(event) {
    if (event.key !== "Tab" || event.shiftKey || !offers.firstChild) return;
    event.preventDefault();
    offers.firstChild.click();
  }

  function built({ tasks: [task] }) {
    const place = task.rejected ? " It is not saved." : [" Saved as ", h("a", { href: link("task", task.id) }, task.id)];
    fill(outcome, h("p", { role: "status" }, chip(task.verdict), place), task.reason && h("p", task.reason), task.samples.map((each) => h("blockquote", each.instruction)));
  }

  const given = () => ({ text: text.value, name: name.value.trim(), suite: suite.value.trim() || null });
  const text = h("textarea.code", { rows: 10, spellcheck: "false", "aria-label": "Program", value: localStorage.getItem(KEPT) ?? "", oninput: edited, onkeydown: complete });
  const [name, suite] = [h("input", { value: "NewTask" }), h("input")];
  const prove = h("button.primary", { onclick: () => runIn(outcome, "Trying it", "build_program", given(), built) }, "Prove and save");
  const element = h("div", h("div.row", h("h2", "Program"), prove), text, offers, wording, h("div.names", h("label", "Name", name), h("label", "Suite", suite)), outcome);
  read();
  return { element, leave: () => reading?.drop() };
}
