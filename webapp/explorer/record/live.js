// Using the phone, beside the steps and the changes so far.

import { link } from "../lib/address.js";
import { call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { changeList, problemBox, section, stepList } from "../lib/parts.js";
import { livePhone, typingBox } from "./phone.js";

export function liveStage(first, apps, { onStop, onRestart }) {
  const [phone, typing] = [livePhone(act), typingBox(act)];
  const [steps, changes, notice, route] = [h("div"), h("div"), h("div"), h("code.quiet")];
  let [queue, waiting, touches] = [Promise.resolve(), 0, 0];

  /** Gestures take turns, in the order in which they were made. */
  function send(name, given, wasTyping = false) {
    const isTouch = Number(given?.gesture.kind === "touch");
    [waiting, touches] = [waiting + 1, touches + isTouch];
    phone.element.ariaBusy = "true";
    queue = queue
      .then(() => call(name, given))
      .then((live) => (fill(notice), show(live, wasTyping)))
      .catch((problem) => fill(notice, problemBox(problem)))
      .then(() => {
        if ((touches -= isTouch) === 0) typing.catchUp();
        phone.element.ariaBusy = String(--waiting > 0);
      });
  }

  function act(gesture) {
    if (gesture.kind !== "type") typing.flush();
    send("act", { gesture }, gesture.kind === "type");
  }

  function show(live, wasTyping) {
    const hadFocus = typing.element.contains(document.activeElement);
    phone.show(live.screenshot);
    typing.show(live.focus, wasTyping);
    if (hadFocus && !live.focus) phone.element.focus();
    fill(route, live.route.app ? `${live.route.app} ${live.route.path}` : "home screen");
    fill(steps, live.steps.length ? stepList(live.steps) : h("p.quiet", "Do the task on the phone, as an agent should."));
    fill(changes, changeList(live.changes, "Nothing has changed yet."));
    [undo.disabled, redo.disabled] = [!live.can_undo, !live.can_redo];
    if (live.app !== first.app) location.assign(link("record", live.app));
    stop.disabled = !live.steps.length;
  }

  const key = (kind, text) => h("button", { onclick: () => act({ kind }) }, text);
  const open = ({ target }) => (act({ kind: "open", text: target.value }), (target.value = ""));
  const opener = h("select", { "aria-label": "Open an app", onchange: open }, h("option", { value: "" }, "Open app…"), apps.map(({ id, name }) => h("option", { value: id }, name)));
  const undo = h("button", { onclick: () => (typing.flush(), send("undo")) }, "Undo");
  const redo = h("button", { onclick: () => send("redo") }, "Redo");
  const stop = h("button.primary", { onclick: () => (typing.flush(), queue.then(onStop)) }, "Stop and draft");
  const element = h(
    "div.live",
    phone.element,
    h(
      "div.controls",
      h("div.row", h("h2", h("i.lamp"), "Recording"), route),
      h("div.row", h("div.segments", key("back", "Back"), key("home", "Home"), key("enter", "Enter"), key("wait", "Wait")), opener),
      h("p.quiet", "Click to tap, hold for a long press, and drag or use the wheel to swipe. Alt-click taps twice; Shift drags."),
      typing.element,
      notice,
      section("Steps", steps),
      h("div.row.end", undo, redo, h("button", { onclick: onRestart }, "Start again"), stop),
    ),
    section("Changes so far", changes),
  );
  show(first, false);
  const keys = { Escape: () => act({ kind: "back" }), h: () => act({ kind: "home" }), u: () => undo.click(), U: () => redo.click() };
  // Until the phone has answered a tap, a letter may be meant for the field that was tapped.
  const typedAhead = (name) => (touches > 0 && [...name].length === 1 ? () => typing.hold(name) : null);
  return { element, onKey: (name) => typedAhead(name) ?? phone.onKey(name) ?? keys[name] };
}
