// __SIM_INPUT__: gestures as DOM events on whatever is at a point. Each is complete when it returns:
// a duration decides what a gesture means, but nothing waits for it.

import { LONG_PRESS_MS } from "../shell/gestures.js";
import { focusedField, insertText, pressEnter } from "../shell/keyboard.js";
import { scrollableAround } from "../shell/scroll.js";
import { os } from "./control.js";

/** How much further than the finger a flung page travels. */
const FLING = 0.65;

function toPoint(given, options) {
  const [x, y] = Array.isArray(given) ? given : [given?.x, given?.y];
  if (![x, y].every(Number.isFinite)) throw new TypeError(`a point needs two numbers, not ${x} and ${y}`);
  const scale = options?.coords === "physical" ? (options.dpr ?? devicePixelRatio) : 1;
  return { x: x / scale, y: y / scale };
}

/** The browser only logs what a listener throws; this hands it to the caller too. */
function rethrowing(dispatch) {
  const errors = [];
  const collect = (event) => errors.push(event.error);
  window.addEventListener("error", collect);
  try {
    dispatch();
  } finally {
    window.removeEventListener("error", collect);
  }
  if (errors.length) throw errors[0];
}

/** Runs `gesture` with the element at `start`, and a function that sends it events. */
function touch(start, gesture) {
  const target = document.elementFromPoint(start.x, start.y) ?? document.body;
  const send = (types, { x, y } = start) => {
    for (const type of types) {
      const Kind = type.startsWith("pointer") ? PointerEvent : MouseEvent;
      const buttons = /down|move/.test(type) ? 1 : 0;
      const init = { bubbles: true, cancelable: true, clientX: x, clientY: y, buttons, pointerType: "touch" };
      target.dispatchEvent(new Kind(type, init));
    }
  };
  rethrowing(() => gesture(send, target));
}

function tap(x, y, options) {
  touch(toPoint([x, y], options), (send, target) => {
    send(["pointerdown", "mousedown"]);
    // Events made by a script have no default effects, so the focus is moved here.
    const field = target.closest("input, textarea, select") ?? target.closest("label")?.control;
    field?.focus({ preventScroll: true });
    if (Number.isInteger(field?.selectionStart))
      field.setSelectionRange(field.value.length, field.value.length);
    send(["pointerup", "mouseup", "click"]);
  });
}

function slide(from, to, options, reach) {
  const [start, end] = [toPoint(from, options), toPoint(to, options)];
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const steps = Math.max(2, options?.steps ?? 10);
  touch(start, (send, target) => {
    send(["pointerdown"]);
    for (let step = 1; step <= steps; step += 1) {
      send(["pointermove"], { x: start.x + (dx * step) / steps, y: start.y + (dy * step) / steps });
    }
    const scrolled = scrollableAround(target, dx, dy);
    scrolled?.scrollTo(scrolled.scrollLeft - dx * reach, scrolled.scrollTop - dy * reach);
    // The browser's own scroll event would come a frame later.
    scrolled?.dispatchEvent(new Event("scroll"));
    send(["pointerup"], end);
  });
}

export const input = {
  tap,
  doubleTap(x, y, options) {
    touch(toPoint([x, y], options), (send) =>
      send(["pointerdown", "pointerup", "pointerdown", "pointerup", "dblclick"]),
    );
  },
  async longPress(x, y, ms = 800, options) {
    if (ms < LONG_PRESS_MS) tap(x, y, options);
    else touch(toPoint([x, y], options), (send) => send(["pointerdown", "contextmenu", "pointerup"]));
  },
  async type(text, options) {
    const field = focusedField();
    if (typeof text !== "string") throw new TypeError(`type() takes a string, not ${typeof text}`);
    if (!field) throw new Error("no text field has the focus; tap one first");
    if (options?.clear) field.value = "";
    rethrowing(() => insertText(field, text));
  },
  swipe: async (from, to, options) => slide(from, to, options, (options?.inertia ?? true) ? 1 + FLING : 1),
  drag: async (from, to, options) => slide(from, to, options, 1),
  enter: () => rethrowing(pressEnter),
  back: os.handleBack,
  home: os.goHome,
  recent: os.showRecents,
};
