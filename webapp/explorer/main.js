// Shows the view that the address names. A view gives {update(address), onKey(key), leave()}, each optional.

import { graphView } from "./graph/view.js";
import { address, link } from "./lib/address.js";
import { call } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { problemBox } from "./lib/parts.js";
import { recordView } from "./record/view.js";
import { topBar } from "./shell/bar.js";
import { listenForKeys } from "./shell/keys.js";
import { jobTray } from "./shell/tray.js";
import { listView } from "./tasks/list.js";
import { taskView } from "./tasks/task.js";

const VIEWS = { graph: graphView, record: recordView, tasks: listView, task: taskView };

async function start() {
  const workspace = await call("workspace");
  const bar = topBar(workspace);
  const main = h("main");
  document.body.replaceChildren(bar.element, main, jobTray());
  let shown = null;

  function show() {
    const now = address();
    const needsApp = ["graph", "record"].includes(now.view) && !now.subject;
    if (!Object.hasOwn(VIEWS, now.view) || needsApp) {
      const view = needsApp ? now.view : "graph";
      return location.replace(bar.app ? link(view, bar.app) : link("tasks"));
    }
    bar.update(now);
    document.title = `${now.subject || "Tasks"} · taskkit`;
    if (shown?.name !== now.view || shown.subject !== now.subject) {
      shown?.view.leave?.();
      const root = h(`div.view.${now.view}-view`);
      main.replaceChildren(root);
      shown = { name: now.view, subject: now.subject, view: VIEWS[now.view](root, now.subject, workspace) };
    }
    shown.view.update?.(now.query);
  }

  addEventListener("hashchange", show);
  listenForKeys(bar, (key) => shown?.view.onKey?.(key));
  show();
}

start().catch((problem) => document.body.replaceChildren(problemBox(problem)));
