// The top bar: the views, the app that they are about, and the theme.

import { address, go, link } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { showKeys } from "./keys.js";

const THEME = "taskkit-theme";

const isOfAnApp = (view) => ["graph", "model", "record"].includes(view);

function toggleTheme() {
  const root = document.documentElement;
  const isDark = (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  root.dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem(THEME, root.dataset.theme);
}

export function topBar(workspace) {
  if (localStorage.getItem(THEME)) document.documentElement.dataset.theme = localStorage.getItem(THEME);
  const declared = workspace.apps.filter((app) => app.declared);
  const first = declared.find((app) => app.id !== "answer_sheet") ?? workspace.apps[0];
  const tabs = { graph: h("a", "Graph"), model: h("a", "Model"), record: h("a", "Record"), tasks: h("a", "Tasks"), episodes: h("a", "Episodes") };
  const choose = ({ target }) => {
    const { view, query } = address();
    const kept = { by: query.by, overlay: query.overlay };
    if (view === "tasks") return go({ app: target.value });
    location.assign(view === "task" ? link("tasks", "", { app: target.value }) : link(view, target.value, kept));
  };
  const named = ({ id, name }) => h("option", { value: id }, name.toLowerCase() === id ? name : `${name} · ${id}`);
  const picker = h("select", { "aria-label": "App", onchange: choose }, workspace.apps.map(named));
  const bar = {
    app: first?.id,
    tabs,
    picker,
    toggleTheme,
    element: h(
      "header.bar",
      h("img", { src: "icon.svg", alt: "" }),
      h("strong", "taskkit"),
      picker,
      h("nav", Object.values(tabs)),
      h("span.quiet.place", { title: workspace.root }, workspace.name),
      h("button.plain", { onclick: toggleTheme, title: "Light or dark (D)", "aria-label": "Light or dark" }, "◐"),
      h("button.plain", { onclick: showKeys, title: "Keys (?)", "aria-label": "Keys" }, "?"),
    ),
    update({ view, subject, query }) {
      const about = view === "tasks" ? query.app : isOfAnApp(view) ? subject : null;
      if (workspace.apps.some((app) => app.id === about)) bar.app = about;
      picker.value = bar.app;
      picker.hidden = !isOfAnApp(view);
      for (const [name, tab] of Object.entries(tabs)) {
        tab.href = isOfAnApp(name) ? link(name, bar.app ?? "") : link(name);
        tab.ariaCurrent = name.startsWith(view) ? "page" : null;
      }
    },
  };
  return bar;
}
