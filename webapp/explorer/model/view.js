// What an app holds and can do, beside a program that is written over it.

import { call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { chip, problemBox, runIn, section } from "../lib/parts.js";
import { programEditor } from "./program.js";

const fieldText = ({ name, type, to }) => `${name}: ${to ?? type}`;

function wordsEditor(app, words) {
  const [text, outcome] = [h("textarea.code", { rows: 14, "aria-label": "Words", value: JSON.stringify(words, null, 1) }), h("div")];
  async function save() {
    try {
      await call("save_words", { app, words: JSON.parse(text.value) });
      fill(outcome, h("p", { role: "status" }, "The words are saved."));
    } catch (problem) {
      fill(outcome, problemBox(problem));
    }
  }
  return [h("p.quiet", "Instructions are made of these."), text, h("button", { onclick: save }, "Save the words"), outcome];
}

function contents(app, { name, operations, collections, values, views, words }) {
  const list = (rows) => h("ul.changes", rows.map((row) => h("li", row)));
  const collection = (each) => h("details", h("summary", h("code", each.name), ` ${each.count} in ${each.path}`), list(each.fields.map(fieldText)));
  return [
    section("Operations", list(operations.map(({ signature, verified }) => [h("code", `${name}.${signature}`), !verified && chip("unverified")]))),
    section("Collections", collections.map(collection)),
    section("Values", list(values.map(fieldText))),
    section("Views", list(views.map((view) => [h("code", view.name), ` on ${view.screen}`]))),
    section("Words", wordsEditor(app, words)),
  ];
}

export function modelView(root, app) {
  let models = {};
  const [model, editor] = [h("div"), programEditor(() => Object.values(models))];
  const learn = h("button", { onclick: () => runIn(model, "Learning the app", "learn_model", { app }, load) }, "Learn");
  fill(root, h("div.draft", h("div", h("div.row", h("h2", "Model"), learn), model), editor.element));

  async function load() {
    const found = await call("models").catch((problem) => problem);
    if (found instanceof Error) return fill(model, problemBox(found));
    models = found;
    fill(model, models[app] ? contents(app, models[app]) : h("p.quiet", "The app has not been learnt. That takes a minute or a few."));
  }

  load();
  return { leave: editor.leave };
}
