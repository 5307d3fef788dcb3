// The home screen and the list of recent apps.

import { iconButton } from "../kit/controls.js";
import { h } from "../kit/view.js";
import { apps } from "../system/apps.js";
import { readClock } from "../system/clock.js";
import { state } from "../system/store.js";
import { closeTask, openApp } from "../system/tasks.js";

/** The glyph is drawn by CSS, so that an icon's only text is the app's name. */
function appButton({ id, name, color, icon }) {
  const tile = h("span.app-tile", { "data-glyph": icon ?? [...name][0], style: { "--accent": color } });
  return h(
    "button.app",
    { "aria-label": name, onTap: () => openApp(id) },
    tile,
    h("span.app-name", null, name),
  );
}

export function launcher() {
  const { formatted, dayOfWeek, date } = readClock();
  return h(
    "div.launcher",
    { key: "launcher", "data-launcher": "true" },
    h("div.launcher-time", null, formatted),
    h("div.launcher-date", null, `${dayOfWeek}, ${date}`),
    h("div.app-grid", null, [...apps.values()].map(appButton)),
  );
}

export function recents() {
  const card = ({ taskId, rootAppId }) => {
    const app = apps.get(rootAppId);
    const close = iconButton("close", `Close ${app.name}`, { onTap: () => closeTask(taskId) });
    return h("div.recent", null, appButton(app), close);
  };
  const { tasks } = state.os;
  const heading = h("h1", null, tasks.length ? "Recent apps" : "No recent apps");
  return h("div.recents", { key: "recents", "data-recents": "true" }, heading, tasks.toReversed().map(card));
}
