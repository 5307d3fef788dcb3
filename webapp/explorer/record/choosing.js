// The lists in which a person chooses a recording's goals and parameters. They edit `choices` in place.

import { h } from "../lib/dom.js";
import { pathOf, sides } from "../lib/parts.js";

const KINDS = { created: "new record", removed: "deleted", joined: "added", left: "removed", page: "page at the end", answer: "ask for it" };
const VALUE_KINDS = { text: "text", item: "which item", switch: "on or off", option: "which option" };

function box(key, checked, onChange, disabled = false) {
  return h("input", { type: "checkbox", "data-key": key, checked, disabled, onchange: ({ target }) => onChange(target.checked) });
}

export function goalList(effects, choices, changed) {
  function choose(effect, isGoal) {
    const goals = new Set(choices.goals);
    const fields = effects.filter((each) => each.record === effect.path).map((each) => each.path);
    if (isGoal) [effect.path, effect.record].filter(Boolean).forEach((path) => goals.add(path));
    else [effect.path, ...fields].forEach((path) => goals.delete(path));
    // The agent leaves the page to give its answer.
    if (isGoal && effect.kind === "answer") goals.delete("route");
    choices.goals = [...goals];
    changed();
  }
  function row(effect) {
    const fields = effects.filter((each) => each.record === effect.path);
    const name = effect.record ? effect.path.slice(effect.record.length + 1) : effect.path;
    return h(
      "li",
      h(
        "label",
        { title: effect.obstacle, "data-off": Boolean(effect.obstacle) },
        box(effect.path, choices.goals.includes(effect.path), (isGoal) => choose(effect, isGoal), Boolean(effect.obstacle)),
        effect.kind !== "page" && pathOf(name),
        KINDS[effect.kind] && h(effect.kind === "page" ? "span" : "small.quiet", KINDS[effect.kind]),
        !["created", "removed"].includes(effect.kind) && sides(effect.kind === "page" ? { after: effect.after } : effect),
        effect.obstacle && h("small.quiet", effect.obstacle),
      ),
      fields.length > 0 && h("ul.choices", fields.map(row)),
    );
  }
  const outer = effects.filter((effect) => !effect.record && effect.kind !== "answer");
  const questions = effects.filter((effect) => effect.kind === "answer");
  return [
    outer.length ? h("ul.choices", outer.map(row)) : h("p.quiet", "The recording changes nothing."),
    questions.length > 0 && [h("p.quiet", "The task can end in a question about a value on the last page."), h("ul.choices", questions.map(row))],
  ];
}

export function parameterList(values, choices, changed, edited) {
  function row(value) {
    const labels = value.options.map(({ label }) => label);
    const chosen = choices.parameters[value.name];
    function vary(varies) {
      if (varies) choices.parameters[value.name] = labels;
      else delete choices.parameters[value.name];
      changed(value, varies);
    }
    const retyped = ({ target }) => {
      choices.parameters[value.name] = [labels[0], ...target.value.split("\n")];
      edited();
    };
    const option = (label, index) => {
      const keep = (isKept) => {
        choices.parameters[value.name] = labels.filter((each) => (each === label ? isKept : choices.parameters[value.name].includes(each)));
        edited();
      };
      return h("label", box(`${value.name} ${label}`, chosen.includes(label), keep, index === 0), label);
    };
    const others = () =>
      value.kind === "text"
        ? h("textarea", { rows: 3, "aria-label": `Other values of ${value.name}, one a line`, value: chosen.slice(1).join("\n"), oninput: retyped })
        : h("div.options", labels.map(option));
    return h(
      "li",
      h("label", box(value.name, Boolean(chosen), vary), h("var", `{${value.name}}`), h("span", labels[0]), h("small.quiet", VALUE_KINDS[value.kind])),
      chosen && others(),
    );
  }
  return values.length ? h("ul.choices", values.map(row)) : h("p.quiet", "Nothing in this recording can vary.");
}
