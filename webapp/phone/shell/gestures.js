// Turns DOM events, from a person or from __SIM_INPUT__, into calls of the views' handlers.

import { propsOf } from "../kit/view.js";
import { change } from "../system/store.js";
import { pressBack, setKeyboardVisible } from "../system/tasks.js";
import { focusedField } from "./keyboard.js";
import { scrollableAround } from "./scroll.js";

export const LONG_PRESS_MS = 450;
const DRAG_THRESHOLD = 6;

/** The latest press. Once it is `spent` on a long press or a drag, its release is no tap. */
let press = null;

/** Calls the nearest handler of that name, from `start` outwards. Says whether there was one. */
function handle(start, name, argument) {
  for (let element = start; element; element = element.parentElement) {
    const handler = propsOf(element)[name];
    if (!handler) continue;
    if (!element.disabled) change(() => handler(argument));
    return true;
  }
  return false;
}

function longPress(target) {
  clearTimeout(press?.timer);
  if (press?.spent) return;
  const current = press ?? {};
  current.spent = handle(target, "onLongPress");
}

const LISTENERS = {
  pointerdown({ target, clientX, clientY, isTrusted }) {
    const timer = isTrusted ? setTimeout(longPress, LONG_PRESS_MS, target) : undefined;
    press = { target, x: clientX, y: clientY, timer };
  },

  pointermove({ clientX, clientY, buttons, pointerType }) {
    if (!press || !buttons) return;
    const [dx, dy] = [clientX - press.x, clientY - press.y];
    if (!press.drag && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
    clearTimeout(press.timer);
    // A finger scrolls by itself; a mouse drags the page as a finger would, except over text that it selects.
    if (pointerType !== "mouse" || press.target === focusedField()) return;
    const element = press.drag?.element ?? scrollableAround(press.target, dx, dy);
    if (!element) return;
    press.drag ??= { element, left: element.scrollLeft, top: element.scrollTop };
    press.spent = true;
    element.scrollTo(press.drag.left - dx, press.drag.top - dy);
  },

  pointerup: () => clearTimeout(press?.timer),
  pointercancel: () => clearTimeout(press?.timer),

  mousedown(event) {
    // Tapping Send or a soft key must leave the focus in the field.
    if (!event.target.closest("input, textarea, select")) event.preventDefault();
  },

  click: ({ target }) => press?.spent || handle(target, "onTap"),
  dblclick: ({ target }) => handle(target, "onDoubleTap"),

  contextmenu(event) {
    if (event.target === focusedField()) return;
    event.preventDefault();
    longPress(event.target);
  },

  input: ({ target }) => handle(target, "onInput", target.value),
  change: ({ target }) => target.matches("select") && handle(target, "onInput", target.value),
  scroll: ({ target }) => propsOf(target).onScroll && handle(target, "onScroll", target),

  focusin({ target }) {
    if (target !== focusedField()) return;
    change(() => setKeyboardVisible(true));
    target.scrollIntoView({ block: "nearest" });
  },
};

function onKeyDown(event) {
  const { key, target, isComposing } = event;
  press = null;
  if (isComposing) return;
  if (key === "Escape") {
    change(pressBack);
  } else if (key === "Enter" && target === focusedField()) {
    if (handle(target, "onEnter")) event.preventDefault();
  } else if (["Enter", " "].includes(key) && target.matches("div[tabindex]")) {
    if (handle(target, "onTap")) event.preventDefault();
  }
}

export function listenForGestures(phone) {
  // Captured, because scroll events do not bubble.
  for (const [type, listener] of Object.entries(LISTENERS)) phone.addEventListener(type, listener, true);
  document.addEventListener("keydown", onKeyDown);
}
