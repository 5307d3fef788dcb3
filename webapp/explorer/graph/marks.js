// What the picture shows beyond the graph: the chosen screen, the matches of a search, and an overlay.

const WORST_LAST = ["good", "warning", "bad"];

const worst = (tones) => WORST_LAST.findLast((tone) => tones.includes(tone));

function set(element, name, value) {
  if (value) element.dataset[name] = value;
  else delete element.dataset[name];
}

/** `matches` is a set of screens, or null if nothing is searched for. */
export function mark(canvas, graph, { screen, matches, overlay }) {
  const chosen = boxOf(graph, screen);
  for (const [id, { kind, screens }] of Object.entries(graph.boxes)) {
    const { element, dot } = canvas.boxes.get(id);
    const tone = overlay && worst(screens.map((each) => overlay.screens[each]));
    const match = matches && (screens.some((each) => matches.has(each)) ? "yes" : "no");
    for (const shown of [element, dot]) {
      set(shown, "kind", kind);
      set(shown, "tone", tone);
      set(shown, "match", match);
      set(shown, "chosen", id === chosen && "yes");
    }
  }
  for (const [id, { kind, source, target, edges }] of Object.entries(graph.arrows)) {
    const element = canvas.part(id);
    set(element, "kind", kind);
    set(element, "tone", overlay && worst(edges.map((each) => overlay.edges[each])));
    set(element, "match", matches && "no");
    set(element, "chosen", (source === chosen || target === chosen) && "yes");
  }
  canvas.element.classList.toggle("searched", Boolean(matches));
  canvas.element.classList.toggle("overlaid", Boolean(overlay));
}

export const boxOf = (graph, screen) =>
  Object.keys(graph.boxes).find((id) => graph.boxes[id].screens.includes(screen));
