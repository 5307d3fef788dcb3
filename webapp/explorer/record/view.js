// Recording a task. The server holds the recording, so it outlasts a reload, another view and a restart.

import { adjust, go, link } from "../lib/address.js";
import { call } from "../lib/api.js";
import { fill, h, turns } from "../lib/dom.js";
import { counted, problemBox, runIn } from "../lib/parts.js";
import { choicesFor, draftStage } from "./draft.js";
import { liveStage } from "./live.js";

const CHOICES = "taskkit-choices";

export function recordView(root, app, workspace) {
  const turn = turns();
  let [stage, keepChoices] = [null, () => {}];

  function enter(next) {
    keepChoices();
    stage?.leave?.();
    [stage, keepChoices] = [next, () => {}];
    fill(root, next?.element);
  }

  function wait(text, name, given, then, otherwise) {
    const [place, isLatest] = [h("div"), turn()];
    enter({ element: h("div.notice", place) });
    const job = runIn(place, text, name, given, (result) => isLatest() && then(result));
    job.result.catch(() => job.settled.then(() => place.append(otherwise)));
  }

  function start() {
    const begin = (live) => (showLive(live), history.replaceState(null, "", link("record", app)));
    wait("Starting the phone", "start_recording", { app }, begin, h("button", { onclick: start }, "Try again"));
  }

  const showLive = (live) => enter(liveStage(live, workspace.apps, { onStop: () => go({ stage: "draft" }), onRestart: start }));

  function showDraft(recording, take) {
    const key = `${CHOICES} ${take}`;
    const choices = choicesFor(recording, JSON.parse(localStorage.getItem(key)));
    enter(draftStage(recording, choices, { onResume: () => go({ stage: null }), onRestart: start }));
    keepChoices = () => localStorage.setItem(key, JSON.stringify({ offered: recording.effects.map(({ path }) => path), choices }));
  }

  /** Another app's recording is not thrown away unasked. */
  function showChoice(live) {
    const text = `A recording of ${counted(live.steps.length, "step")} in ${live.app} is under way.`;
    const resume = h("button", { onclick: () => location.assign(link("record", live.app)) }, "Go back to it");
    enter({ element: h("div.notice", h("div", h("p", text), h("div.row", resume, h("button.primary", { onclick: start }, `Discard it and record ${app}`)))) });
  }

  const onHide = () => keepChoices();
  addEventListener("pagehide", onHide);
  return {
    async update(query) {
      const isLatest = turn();
      const now = await call("recording").catch((problem) => problem);
      if (!isLatest()) return;
      if (now instanceof Error) return enter({ element: problemBox(now) });
      if (now.live?.app !== app) return now.live?.steps.length ? showChoice(now.live) : start();
      if (query.stage !== "draft") return showLive(now.live);
      if (now.recording) return showDraft(now.recording, now.live.take);
      const back = h("button", { onclick: () => adjust({ stage: null }) }, "Back to the phone");
      wait("Replaying the recording", "stop_recording", {}, (recording) => showDraft(recording, now.live.take), back);
    },
    onKey: (key) => stage?.onKey?.(key),
    leave() {
      turn();
      enter(null);
      removeEventListener("pagehide", onHide);
    },
  };
}
