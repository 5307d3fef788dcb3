// Finding screens by their own words, or by those of their actions and of the transitions to them.

import { adjust, here } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { breakable, counted } from "../lib/parts.js";

/** Each match with the action or transition that made it one; those that match by themselves come first. */
export function search(screens, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return null;
  const fits = (...texts) => words.every((word) => texts.join(" ").toLowerCase().includes(word));
  const matches = screens.flatMap((screen) => {
    if (fits(screen.id, screen.description)) return [{ screen }];
    const inner = [...Object.entries(screen.actions), ...Object.entries(screen.transitions)];
    const [id, label] = inner.find((each) => fits(...each, screen.description)) ?? [];
    return id ? [{ screen, because: label || id }] : [];
  });
  return matches.sort((one, other) => Boolean(one.because) - Boolean(other.because));
}

export function searchBox(onEnter) {
  return h("input", {
    type: "search",
    placeholder: "Search  /",
    "aria-label": "Search screens and actions",
    oninput: ({ target }) => adjust({ q: target.value }),
    onkeydown(event) {
      if (event.key === "Enter" && !event.isComposing) onEnter();
    },
  });
}

export function matchList(matches, chosen) {
  const row = ({ screen, because }) =>
    h(
      "a",
      { href: here({ screen: screen.id }), "aria-current": screen.id === chosen && "true", "data-key": screen.id },
      h("span", screen.description || screen.id),
      h("code.quiet", breakable(because ?? screen.id)),
    );
  return [h("p.quiet", { role: "status" }, counted(matches.length, "screen")), h("div.picks", matches.map(row))];
}
