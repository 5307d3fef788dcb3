// A picker wheel: a snapping list whose centred row is the value.

import { h } from "./view.js";

const ROW_HEIGHT = 40;

const centredIndex = (list) => Math.round(list.scrollTop / ROW_HEIGHT);

export function wheel(label, options, value, onPick) {
  const chosen = Math.max(0, options.indexOf(value));
  const pick = (index) => index !== chosen && index in options && onPick(options[index]);
  const option = (text, index) =>
    h("div.wheel-row", { role: "option", "aria-selected": index === chosen, onTap: () => pick(index) }, text);
  const props = {
    role: "listbox",
    "aria-label": label,
    tabindex: 0,
    style: { "--row-height": `${ROW_HEIGHT}px` },
    onScroll: (list) => pick(centredIndex(list)),
    afterRender(list) {
      if (centredIndex(list) !== chosen) list.scrollTop = chosen * ROW_HEIGHT;
    },
  };
  return h("div.wheel", props, options.map(option));
}
