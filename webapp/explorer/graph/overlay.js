// The card that explains an overlay, and lists what it found.

import { here } from "../lib/address.js";
import { startJob } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { breakable, withCode } from "../lib/parts.js";

export const OVERLAYS = [
  [undefined, "Plain"],
  ["crawl", "Crawl"],
  ["lint", "Lint"],
  ["coverage", "Coverage"],
];

const KINDS = { entry: "entry", unreachable: "unreachable", missing: "not declared", anywhere: "every screen" };

export function overlayCard(overlay) {
  const row = ({ tone, text, screen, detail }) =>
    h(
      screen ? "a" : "div",
      { href: screen && here({ screen }), "data-tone": tone },
      h("span", withCode(text)),
      detail && h("code.quiet", breakable(detail)),
    );
  return [h("p", { role: "status" }, overlay.summary), h("div.picks", overlay.remarks.map(row))];
}

/** The tray shows the crawl's progress, and the view reloads when it ends. */
export function crawlOffer(app, why) {
  function crawl({ target }) {
    target.disabled = true;
    startJob("crawl", { app }).result.catch(() => (target.disabled = false));
  }
  return [
    h("p", why),
    h("p.quiet", "A crawl tries every edge and action in the browser. It may take minutes, and resumes if stopped."),
    h("button.primary", { onclick: crawl }, `Crawl ${app}`),
  ];
}

export function legend(graph, overlay) {
  const entry = (attributes, text) => h("span", h("i", attributes), text);
  if (overlay) return Object.entries(overlay.legend).map(([tone, text]) => entry({ "data-tone": tone }, text));
  const kinds = new Set([...Object.values(graph.boxes), ...Object.values(graph.arrows)].map(({ kind }) => kind));
  return [
    Object.entries(KINDS).map(([kind, text]) => kinds.has(kind) && entry({ "data-kind": kind }, text)),
    kinds.has("folded") && entry({ "data-kind": "folded" }, "from several screens, drawn once"),
  ];
}
