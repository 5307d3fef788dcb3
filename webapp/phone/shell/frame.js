// Draws the whole phone from the state: status bar, foreground, keyboard and navigation keys.

import { icon } from "../kit/icons.js";
import { note, screen } from "../kit/layout.js";
import { draw, h } from "../kit/view.js";
import { installed } from "../system/apps.js";
import { readClock } from "../system/clock.js";
import { pathOf } from "../system/declaration.js";
import { createPage, MissingRecord } from "../system/page.js";
import { generation, state } from "../system/store.js";
import { foregroundActivity, goHome, isKeyboardVisible, pressBack, showRecents } from "../system/tasks.js";
import { focusedField, keyboard } from "./keyboard.js";
import { launcher, recents } from "./launcher.js";
import { keepingScroll } from "./scroll.js";

/** If the app in front is at fault, the screen says so, and the error is thrown as well. */
export function render(phone) {
  const activity = state.os.isRecentsVisible ? null : foregroundActivity();
  const pages = activity ? pageKeys(activity) : [];
  const openPages = new Set(state.os.tasks.flatMap(({ stack }) => stack.flatMap(pageKeys)));
  const app = activity && installed(activity.appId);
  const { view, look = {}, error } = app ? appScreen(app, activity.history.at(-1)) : {};
  const classes = [!app && "wallpaper", look.dark && "dark", isKeyboardVisible() && "keyboard-open"];
  const style = { "--accent": app?.color, "--text-scale": look.textScale };

  if (!isKeyboardVisible()) focusedField()?.blur();
  const foreground = activity
    ? h("div.activity", { key: pages.at(-1), id: `activity-container-${activity.activityId}` }, view)
    : (state.os.isRecentsVisible ? recents : launcher)();
  const display = h(
    "div.display",
    { class: classes.filter(Boolean).join(" "), style, lang: app?.language },
    statusBar(),
    foreground,
    keyboard(),
    navigationKeys(),
  );
  keepingScroll(phone, pages, openPages, () => draw(phone, display));
  if (error) throw error;
}

/** States of one path are one page: a dialog that opens over it leaves its elements in place. */
function pageKeys({ appId, history }) {
  return history.map((location) => `${generation} ${appId} ${pathOf(location)}`);
}

function appScreen(app, location) {
  if (app.fault) return stopped(app, new Error(app.fault));
  let page;
  try {
    const place = app.declaration.locate(location);
    const { component, path } = place.route;
    if (typeof app.screens[component] !== "function") {
      throw new Error(`export a function named "${component}", the component of route "${path}"`);
    }
    page = createPage(app, place);
    return { view: app.screens[component](page), look: app.screens.appearance?.(page.data) };
  } catch (error) {
    if (error instanceof MissingRecord) {
      return { view: screen({ title: app.name, back: page.back }, note("This item no longer exists.")) };
    }
    return stopped(app, new Error(`${app.script.file}: ${error?.message ?? error}`, { cause: error }));
  }
}

function stopped(app, error) {
  return {
    view: screen({ title: `${app.name} has stopped` }, note(error.message, { isError: true })),
    error,
  };
}

function statusBar() {
  const { settings } = state.os;
  const charge = `${settings?.system?.batteryPercent ?? 100}%`;
  return h(
    "div.status-bar",
    null,
    h("span.status-time", null, readClock().formatted),
    h("span", null, settings?.global?.airplaneMode ? "Airplane mode" : "5G"),
    h("span.battery", { style: { "--charge": charge } }),
    h("span", null, charge),
  );
}

function navigationKeys() {
  const key = (label, name, onTap) => h("button", { "aria-label": label, onTap }, icon(name));
  return h(
    "div.navigation-keys",
    null,
    key("Back", "back", pressBack),
    key("Home", "circle", goHome),
    key("Recents", "square", showRecents),
  );
}
