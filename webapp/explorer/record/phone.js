// The live phone: a picture that turns the pointer and the keyboard into gestures.

import { debounced, fill, h } from "../lib/dom.js";

const LONG_PRESS_MILLISECONDS = 500;
const TAP_REACH = 25;
const FINGER_STEP = 25;

const clamp = (value, low = 0, high = 1000) => Math.round(Math.min(Math.max(value, low), high));

export function livePhone(send) {
  const picture = h("img", { alt: "The phone's screen", draggable: "false" });
  const finger = h("i.finger");
  const element = h("div.phone", { tabindex: 0, role: "application", "aria-label": "Phone" }, picture, finger);
  let [place, wheeled] = [[500, 500], 0];

  function pointOf({ clientX, clientY }) {
    const { left, top, width, height } = picture.getBoundingClientRect();
    return [clamp(((clientX - left) / width) * 1000), clamp(((clientY - top) / height) * 1000)];
  }

  function aim(point) {
    place = point;
    [finger.style.left, finger.style.top] = point.map((along) => `${along / 10}%`);
  }

  const touch = (gesture) => send({ kind: "touch", point: place, gesture });

  function scroll(distance) {
    const from = [place[0], distance > 0 ? clamp(place[1], 450, 800) : clamp(place[1], 200, 550)];
    send({ kind: "swipe", point: from, to: [from[0], clamp(from[1] - clamp(distance, -350, 350))] });
  }

  element.addEventListener("pointerdown", (down) => {
    aim(pointOf(down));
    element.setPointerCapture(down.pointerId);
    element.onpointerup = (up) => {
      element.onpointerup = null;
      const to = pointOf(up);
      const isHeld = up.timeStamp - down.timeStamp > LONG_PRESS_MILLISECONDS || down.button === 2;
      if (Math.hypot(to[0] - place[0], to[1] - place[1]) > TAP_REACH) {
        send({ kind: up.shiftKey ? "drag" : "swipe", point: place, to });
      } else touch(up.altKey ? "doubleTap" : isHeld ? "longPress" : "tap");
    };
  });
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  const scrollSoon = debounced(() => (Math.abs(wheeled) > 2 * TAP_REACH && scroll(wheeled), (wheeled = 0)), 120);
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    aim(pointOf(event));
    wheeled += event.deltaY * (event.deltaMode ? 20 : 1);
    scrollSoon();
  }, { passive: false });

  const nudge = (across, down) => () => aim([clamp(place[0] + 2 * across), clamp(place[1] + down)]);
  const keys = {
    ArrowLeft: nudge(-FINGER_STEP, 0),
    ArrowRight: nudge(FINGER_STEP, 0),
    ArrowUp: nudge(0, -FINGER_STEP),
    ArrowDown: nudge(0, FINGER_STEP),
    " ": () => touch("tap"),
    l: () => touch("longPress"),
    PageDown: () => scroll(300),
    PageUp: () => scroll(-300),
  };
  aim(place);
  return {
    element,
    show: (source) => (picture.src = source),
    onKey: (name) => (document.activeElement === element ? keys[name] : null),
  };
}

/** Typing goes through a field of this page, so that input methods work. */
export function typingBox(send) {
  const element = h("div.typing");
  let [label, field, flush, held] = [null, null, () => {}, ""];

  function textField({ value }) {
    const type = debounced(() => send({ kind: "type", text: input.value }), 300);
    const input = h("textarea", {
      value,
      rows: Math.min(value.split("\n").length, 8),
      title: "Shift+Enter breaks the line.",
      oninput: (event) => event.isComposing || type(),
      oncompositionend: type,
      onkeydown(event) {
        if (event.key !== "Enter" || event.isComposing || event.shiftKey) return;
        event.preventDefault();
        send({ kind: "enter" });
      },
    });
    flush = type.flush;
    return input;
  }

  const choiceField = ({ value, options }) =>
    h("select", { value, onchange: ({ target }) => send({ kind: "type", text: target.value }) }, options.map((text) => h("option", text)));

  return {
    element,
    /** Sends what was typed and is not sent yet. */
    flush: () => flush(),
    /** Keeps a letter that came before the field did. */
    hold: (letter) => (held += letter),
    catchUp() {
      if (held && field?.matches("textarea")) {
        field.value += held;
        field.dispatchEvent(new Event("input"));
      }
      held = "";
    },
    /** After typing, the field may be ahead of the phone. */
    show(focus, wasTyping) {
      if (focus && wasTyping && focus.label === label) return;
      label = focus?.label;
      field = focus && (focus.options.length ? choiceField(focus) : textField(focus));
      fill(element, field && h("label", h("span", focus.label ? `Type into “${focus.label}”` : "Type into the field"), field));
      field?.focus();
      field?.setSelectionRange?.(field.value.length, field.value.length);
    },
  };
}
