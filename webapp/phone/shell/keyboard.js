// The soft keyboard, and editing the field that has the focus.

import { h } from "../kit/view.js";
import { isKeyboardVisible } from "../system/tasks.js";

const TEXT_FIELD = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=button])";
const LAYOUTS = {
  lower: ["qwertyuiop", "asdfghjkl", "zxcvbnm"],
  upper: ["QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM"],
  symbols: ["1234567890", "@#$%&-+()", "/:;!?'\""],
};

let layout = "lower";

export function focusedField() {
  return document.activeElement?.matches(TEXT_FIELD) ? document.activeElement : null;
}

/** Replaces the field's selection, as typing does. */
export function insertText(field, text) {
  // Fields of some types, such as number, have no selection.
  if (field.selectionStart === null) field.value += text;
  else field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new InputEvent("input", { bubbles: true, data: text }));
}

export function pressEnter() {
  const target = document.activeElement ?? document.body;
  const send = (type) =>
    target.dispatchEvent(new KeyboardEvent(type, { key: "Enter", bubbles: true, cancelable: true }));
  if (send("keydown") && target.matches("textarea")) insertText(target, "\n");
  send("keyup");
}

function deleteBackward(field) {
  const { selectionStart: start, selectionEnd: end, value } = field;
  const lastCharacter = [...value.slice(0, start ?? value.length)].at(-1) ?? "";
  if (start === null) field.value = value.slice(0, -1);
  else if (start === end) field.setSelectionRange(start - lastCharacter.length, end);
  insertText(field, "");
}

export function keyboard() {
  if (!isKeyboardVisible()) {
    layout = "lower";
    return null;
  }
  const key = (label, onTap, kind) => h("span.key", { class: kind, onTap }, label);
  const editing = (edit) => () => focusedField() && edit(focusedField());
  const typing = (text) => editing((field) => insertText(field, text));
  const switchTo = (name) => () => (layout = layout === name ? "lower" : name);
  const character = (text) => key(text, typing(text));
  const [top, middle, bottom] = LAYOUTS[layout].map((keys) => [...keys].map(character));
  const rows = [
    top,
    middle,
    [key("⇧", switchTo("upper"), "special"), bottom, key("⌫", editing(deleteBackward), "special")],
    [
      key(layout === "symbols" ? "abc" : "123", switchTo("symbols"), "special"),
      character(","),
      key("space", typing(" "), "space"),
      character("."),
      key("↵", pressEnter, "special"),
    ],
  ];
  return h(
    "div.keyboard",
    { "aria-hidden": true, "data-keyboard": true },
    rows.map((keys) => h("div.key-row", null, keys)),
  );
}
