// The keyboard. A view has the first say on each key.

import { h } from "../lib/dom.js";

const KEYS = {
  Everywhere: [["G M R T E", "Graph, Model, Record, Tasks, Episodes"], ["A", "Choose an app"], ["/", "Search"], ["D", "Light or dark"]],
  Graph: [
    ["J K", "Next and previous screen, or match"],
    ["← ↑ → ↓", "Pan"],
    ["+ − 0", "Zoom, and fit"],
    ["B", "By state or by route"],
    ["O", "Next overlay"],
    ["Esc", "Close the screen"],
  ],
  "The phone": [
    ["← ↑ → ↓", "Move the finger"],
    ["Space L", "Tap, long press"],
    ["PgUp PgDn", "Scroll"],
    ["Esc H", "Back, Home"],
    ["U ⇧U", "Undo, redo"],
  ],
  Tasks: [["J K", "Next and previous task"], ["← →", "Step through the replay"], ["P", "Prove"]],
};

export function showKeys() {
  const group = ([title, keys]) => [
    h("h3", title),
    h("dl", keys.map(([names, text]) => [h("dt", names.split(" ").map((name) => h("kbd", name))), h("dd", text)])),
  ];
  const close = h("button", { onclick: () => dialog.close() }, "Close");
  const dialog = h("dialog.keys", { "aria-label": "Keys", onclose: () => dialog.remove() }, Object.entries(KEYS).map(group), close);
  document.body.append(dialog);
  dialog.showModal();
}

export function listenForKeys(bar, askView) {
  const own = {
    g: () => bar.tabs.graph.click(),
    m: () => bar.tabs.model.click(),
    r: () => bar.tabs.record.click(),
    t: () => bar.tabs.tasks.click(),
    e: () => bar.tabs.episodes.click(),
    a: () => bar.picker.focus(),
    d: bar.toggleTheme,
    "/": () => document.querySelector("input[type=search]")?.select(),
    "?": showKeys,
  };
  addEventListener("keydown", (event) => {
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (isModified || event.defaultPrevented || event.isComposing || document.querySelector("dialog")) return;
    if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const action = askView(event.key) ?? own[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
