// The parts that a screen is laid out with.

import { button, iconButton } from "./controls.js";
import { icon } from "./icons.js";
import { h } from "./view.js";

/** A title bar over a scrolling body. `overlay` is a dialog or a sheet, which covers all the rest. */
export function screen({ title, back, actions, header, footer, overlay, followEnd }, ...body) {
  return h(
    "div.screen",
    null,
    h(
      "div.screen-content",
      { inert: Boolean(overlay) },
      h("header.title-bar", null, back && iconButton("back", "Back", back), h("h1", null, title), actions),
      header,
      scroller({ name: "main", followEnd }, body),
      footer,
    ),
    overlay,
  );
}

const lastHeights = new WeakMap();

function scrollToEndIfResized(element) {
  const heights = `${element.scrollHeight} ${element.clientHeight}`;
  if (lastHeights.get(element) !== heights) element.scrollTop = element.scrollHeight;
  lastHeights.set(element, heights);
}

/** With `followEnd` it opens at its end and stays there as it grows, as a conversation does. */
export function scroller({ name, direction = "vertical", followEnd }, ...children) {
  const props = {
    key: name,
    "data-scroll-container": name,
    "data-scroll-direction": direction,
    afterRender: followEnd && scrollToEndIfResized,
  };
  return h("div.scroller", props, children);
}

export function section(heading, ...rows) {
  return h("section.section", null, heading && h("h2", null, heading), h("div.card", null, rows));
}

/** A strip of controls, for a screen's `header` or `footer`. */
export function bar(...children) {
  return h("div.bar", null, children);
}

export function note(text, { isError } = {}) {
  return h("p.note", { class: isError && "danger", role: isError && "alert" }, text);
}

/** `tabs` are `{label, icon, control, current}`. The current tab leads nowhere, so it is not bound. */
export function tabBar(tabs) {
  const tab = ({ label, icon: name, control, current }) =>
    h(
      "button.tab",
      { role: "tab", "aria-selected": current, ...(current ? {} : control) },
      icon(name),
      label,
    );
  return h("nav.tab-bar", { role: "tablist", "data-hide-on-keyboard": true }, tabs.map(tab));
}

/** Asks before something is lost. `confirm` is the control of the button that goes ahead. */
export function dialog({ title, message, label, confirm, cancel, cancelLabel = "Cancel" }) {
  return overlay(
    cancel,
    h(
      "div.dialog",
      { role: "alertdialog", "aria-modal": true, "aria-label": title },
      h("h2", null, title),
      message && h("p", null, message),
      h("div.dialog-buttons", null, button(cancelLabel, cancel, "plain"), button(label, confirm, "danger")),
    ),
  );
}

export function sheet({ title, cancel, cancelLabel = "Cancel" }, ...rows) {
  const props = { role: "dialog", "aria-modal": true, "aria-label": title };
  return overlay(
    cancel,
    h("div.sheet", props, h("h2", null, title), rows, button(cancelLabel, cancel, "plain")),
  );
}

function overlay(cancel, panel) {
  return h("div.overlay", null, h("div.scrim", { onTap: cancel.onTap }), panel);
}

/** A tile with the name's first character, in a colour that the name decides. */
export function avatar(name, { large } = {}) {
  const characters = [...String(name)];
  const hue = characters.reduce((sum, character) => (sum * 31 + character.codePointAt(0)) % 360, 7);
  // The character is drawn by CSS, so that it does not count as text of the row.
  const props = { class: large && "large", "data-initial": characters[0], style: { "--hue": hue } };
  return h("span.avatar", props);
}
