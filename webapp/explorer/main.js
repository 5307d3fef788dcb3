// Shows the view that the address names. A view gives {update(address), onKey(key), leave()}, each optional.

import { graphView } from "./graph/view.js";
import { address, link } from "./lib/address.js";
import { call } from "./lib/api.js";
import { h, turns } from "./lib/dom.js";
import { problemBox } from "./lib/parts.js";
import { topBar } from "./shell/bar.js";
import { listenForKeys } from "./shell/keys.js";
import { jobTray } from "./shell/tray.js";

// The graph comes first, and does not wait for the code of the others.
const VIEWS = {
  graph: () => graphView,
  model: async () => (await import("./model/view.js")).modelView,
  record: async () => (await import("./record/view.js")).recordView,
  tasks: async () => (await import("./tasks/list.js")).listView,
  task: async () => (await import("./tasks/task.js")).taskView,
  episodes: async () => (await import("./episodes/list.js")).episodesView,
  episode: async () => (await import("./episodes/episode.js")).episodeView,
};

async function start() {
  const workspace = await call("workspace");
  const bar = topBar(workspace);
  const main = h("main");
  document.body.replaceChildren(bar.element, main, jobTray());
  const turn = turns();
  let shown = null;

  async function show() {
    const [now, isLatest] = [address(), turn()];
    const needsApp = ["graph", "model", "record"].includes(now.view) && !now.subject;
    if (!Object.hasOwn(VIEWS, now.view) || needsApp) {
      const view = needsApp ? now.view : "graph";
      return location.replace(bar.app ? link(view, bar.app) : link("tasks"));
    }
    bar.update(now);
    document.title = `${now.subject || (now.view === "episodes" ? "Episodes" : "Tasks")} · taskkit`;
    if (shown?.name !== now.view || shown.subject !== now.subject) {
      const open = await VIEWS[now.view]();
      if (!isLatest()) return;
      shown?.view.leave?.();
      const root = h(`div.view.${now.view}-view`);
      main.replaceChildren(root);
      shown = { name: now.view, subject: now.subject, view: open(root, now.subject, workspace) };
    }
    shown.view.update?.(now.query);
  }

  addEventListener("hashchange", show);
  listenForKeys(bar, (key) => shown?.view.onKey?.(key));
  show();
}

start().catch((problem) => document.body.replaceChildren(problemBox(problem)));
