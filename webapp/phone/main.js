// Boots the phone. The globals appear last, so a driver that sees one can use them all.

import { input } from "./protocol/input.js";
import { os, sim, takeSavedState, time } from "./protocol/control.js";
import { query } from "./protocol/query.js";
import { render } from "./shell/frame.js";
import { listenForGestures } from "./shell/gestures.js";
import { installApps } from "./system/apps.js";
import { onChange, resetState, restoreState } from "./system/store.js";

await installApps();
resetState();
const saved = takeSavedState();
if (saved) restoreState(saved);

const phone = document.getElementById("phone");
onChange(() => render(phone));
listenForGestures(phone);

try {
  render(phone);
} finally {
  Object.assign(window, {
    __OS__: os,
    __SIM_INPUT__: input,
    __SIM_QUERY__: query,
    __SIM_TIME__: time,
    __getScrollMeta__: query.getScrollMeta,
    __SIM__: sim,
  });
}
