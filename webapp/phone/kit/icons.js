// Line icons on a 24 by 24 grid, drawn here so that they need no font.

import { h } from "./view.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  alarm: `${circle(12, 13, 8)}M12 9v4l3 2M3 6l3-3M21 6l-3-3`,
  back: "M15 5l-7 7 7 7",
  bookmark: "M6 4h12v17l-6-4.5L6 21z",
  cart: `M2 4h3l2.5 11h11L21 7H6${circle(9, 19.5, 1)}${circle(17, 19.5, 1)}`,
  chat: "M4 4h16v12H11l-5 4v-4H4z",
  check: "M5 12.5l4.5 4.5L19 7",
  circle: circle(12, 12, 7),
  close: "M6 6l12 12M18 6L6 18",
  feed: "M4 4h16v16H4zM8 9h8M8 12.5h8M8 16h4",
  forward: "M9 5l7 7-7 7",
  globe: `${circle(12, 12, 9)}M3 12h18M12 3c-5 5-5 13 0 18c5-5 5-13 0-18`,
  heart: "M12 20C-2 11 6 0 12 7.5C18 0 26 11 12 20z",
  home: "M3 11l9-8 9 8M5.5 9v11h13V9",
  minus: "M5 12h14",
  more: `${circle(5, 12, 1)}${circle(12, 12, 1)}${circle(19, 12, 1)}`,
  muted: "M4 9h4l5-4v14l-5-4H4zM17 9l5 6M22 9l-5 6",
  people: `${circle(9, 8, 3.5)}M2 20c0-8 14-8 14 0M16 4.5c4 1 4 6 0 7M18.5 15c2 1 3.5 2.5 3.5 5`,
  person: `${circle(12, 8, 4)}M4 21c0-9 16-9 16 0`,
  pin: "M8 3h8M9.5 3v6L6 14h12l-3.5-5V3M12 14v7",
  plus: "M12 5v14M5 12h14",
  search: `${circle(10.5, 10.5, 6.5)}M15.5 15.5L21 21`,
  settings: `M3 7h9M18 7h3M3 17h3M12 17h9${circle(15, 7, 3)}${circle(9, 17, 3)}`,
  square: "M6 6h12v12H6z",
  star: "M12 3l2.7 6 6.3.6-4.7 4.4 1.4 6.4L12 17l-5.7 3.4L7.7 14 3 9.6 9.3 9z",
};

export function icon(name, { filled = false } = {}) {
  if (!(name in PATHS))
    throw new Error(`unknown icon "${name}"; there are: ${Object.keys(PATHS).join(", ")}`);
  const props = { viewBox: "0 0 24 24", "aria-hidden": true, "data-icon": name, class: filled && "filled" };
  return h("svg.icon", props, h("path", { d: PATHS[name] }));
}
