// Controls. Each takes what `page.go`, `page.act` or `page.input` gave, and is left out if that is ruled out.

import { icon } from "./icons.js";
import { flip } from "./records.js";
import { h } from "./view.js";

/** `kind` is "primary", "plain" or "danger". */
export function button(label, control, kind = "primary") {
  return h("button.button", { class: kind, ...control }, label);
}

/** With `pressed` it shows a state, such as liked; `text` goes beside the icon. */
export function iconButton(name, label, control, { pressed, text } = {}) {
  const props = { "aria-label": label, "aria-pressed": pressed, ...control };
  return h("button.icon-button", props, icon(name, { filled: pressed }), text);
}

/** A list row. It ends in an arrow if it leads somewhere and has no `end` of its own. */
export function row(title, control, { start, detail, value, end, danger } = {}) {
  const leads = control?.["data-trigger"] && !danger;
  return h(
    "div.row",
    {
      role: control?.onTap && "button",
      tabindex: control?.onTap && 0,
      class: danger && "danger",
      ...control,
    },
    start,
    h("div.row-text", null, h("div.row-title", null, title), detail && h("div.row-detail", null, detail)),
    value !== undefined && h("div.row-value", null, value),
    end ?? (leads && h("span.row-arrow", null, icon("forward"))),
  );
}

export function toggle(label, isOn, control) {
  return h("button.switch", {
    role: "switch",
    "aria-checked": Boolean(isOn),
    "aria-label": label,
    ...control,
  });
}

export function switchRow(label, isOn, control, options) {
  const end = toggle(label, isOn, control);
  return end && row(label, null, { ...options, end });
}

/** A switch row for the action `id`, which inverts `record[key]`. */
export function settingRow(page, label, id, record, key) {
  return switchRow(label, record[key], page.act(id, flip(record, key)));
}

export function optionRow(label, isChosen, control, options) {
  const end = h("span.row-check", null, isChosen && icon("check"));
  return row(label, { role: "radio", "aria-checked": isChosen, ...control }, { ...options, end });
}

/** An option group. `options` maps each stored value to its label and its action's id. */
export function optionRows(page, options, chosen, choose) {
  return Object.entries(options).map(([value, [label, id]]) =>
    optionRow(
      label,
      value === chosen,
      page.act(id, () => choose(value)),
    ),
  );
}

/** A text field under its label. A `bare` one shows the label as its placeholder. */
export function field(label, value, control, { bare, multiline, placeholder, onEnter } = {}) {
  const input = h(multiline ? "textarea.input" : "input.input", {
    "aria-label": label,
    placeholder: placeholder ?? (bare && label),
    autocomplete: "off",
    spellcheck: "false",
    value,
    onEnter,
    ...control,
  });
  return bare ? input : input && h("label.field", null, h("span.field-label", null, label), input);
}
