// An app's graph, with the chosen screen beside it.

import { adjust, go } from "../lib/address.js";
import { call, whenJobsEnd } from "../lib/api.js";
import { fill, h, refill, turns } from "../lib/dom.js";
import { busy, counted, problemBox, segments } from "../lib/parts.js";
import { Canvas } from "./canvas.js";
import { boxOf, mark } from "./marks.js";
import { crawlOffer, legend, overlayCard, OVERLAYS } from "./overlay.js";
import { screenPanel } from "./screen.js";
import { matchList, search, searchBox } from "./search.js";

const PAN = 120;
const GROUPINGS = [
  [undefined, "By state"],
  ["route", "By route"],
];

export function graphView(root, app, workspace) {
  let [query, graph, overlay, overlayNote] = [null, null, null, null];
  const [graphTurn, overlayTurn] = [turns(), turns()];
  const canvas = new Canvas((id) => graph.boxes[id].screens.length && go({ screen: graph.boxes[id].screens[0] }));
  const panel = screenPanel(app, workspace.apps.find(({ id }) => id === app)?.declared);
  const field = searchBox(() => (step(1), canvas.element.focus()));
  const [switches, card, notice, key, counts] = [h("div.row"), h("div.card"), h("div.notice"), h("div.legend"), h("span.quiet")];
  const zoom = h(
    "div.segments",
    h("button", { onclick: () => canvas.zoom(1 / 1.3), "aria-label": "Zoom out" }, "−"),
    h("button", { onclick: () => canvas.zoom(1.3), "aria-label": "Zoom in" }, "+"),
    h("button", { onclick: () => canvas.fit() }, "Fit"),
  );
  const stage = h("div.stage", card, canvas.element, notice);
  fill(root, h("div.graph-column", h("div.tools", field, switches, zoom), stage, h("footer", key, counts)), panel.element);

  const matches = () => graph && search(graph.screens, query.q ?? "");

  function paint() {
    const found = matches();
    refill(card, found ? matchList(found, query.screen) : overlayNote?.());
    if (!graph) return;
    mark(canvas, graph, { screen: query.screen, overlay, matches: found && new Set(found.map((each) => each.screen.id)) });
    fill(key, legend(graph, overlay));
    const whole = `${counted(graph.screens.length, "screen")}, ${counted(graph.edges, "edge")}`;
    fill(counts, graph.around ? `The ${Object.keys(graph.boxes).length} nearest ${graph.around}, of ${whole}` : whole);
  }

  async function loadGraph() {
    const isLatest = graphTurn();
    fill(notice, busy("Laying out the graph"));
    const given = { app, by: query.by === "route" ? "route" : "state", around: query.screen };
    const loaded = await call("graph", given).catch((problem) => problem);
    if (!isLatest()) return;
    if (!loaded || loaded instanceof Error) {
      return fill(notice, loaded ? problemBox(loaded) : h("div", crawlOffer(app, `${app} declares no navigation.`)));
    }
    const isSame = loaded.svg === graph?.svg;
    graph = loaded;
    fill(notice);
    if (!isSame) canvas.show(graph.svg);
    paint();
    if (!isSame) canvas.begin(boxOf(graph, query.screen) ?? boxOf(graph, graph.entry));
  }

  async function loadOverlay() {
    const isLatest = overlayTurn();
    const kind = OVERLAYS.find(([name]) => name === query.overlay)?.[0];
    [overlay, overlayNote] = [null, kind && (() => busy("Working it out"))];
    paint();
    const loaded = kind && (await call("overlay", { app, kind }).catch((problem) => problem));
    if (!kind || !isLatest()) return;
    const offer = !loaded && crawlOffer(app, `${app} has not been crawled as it is now.`);
    overlay = loaded instanceof Error ? null : loaded;
    overlayNote = () => (overlay ? overlayCard(overlay) : offer || problemBox(loaded));
    paint();
  }

  function step(by) {
    const ids = (matches()?.map((each) => each.screen) ?? graph?.screens ?? []).map(({ id }) => id);
    const at = ids.indexOf(query.screen);
    if (ids.length) adjust({ screen: ids.at(at < 0 ? Math.min(by, 0) : (at + by) % ids.length) });
  }

  const stopWatching = whenJobsEnd((job) => {
    if (job.lane !== "proving" || job.state !== "done") return;
    loadGraph().then(loadOverlay);
    panel.refresh();
  });
  const nextOverlay = () => OVERLAYS[(OVERLAYS.findIndex(([name]) => name === query.overlay) + 1) % OVERLAYS.length][0];
  const keys = {
    j: () => step(1),
    k: () => step(-1),
    b: () => go({ by: query.by ? null : "route" }),
    o: () => go({ overlay: nextOverlay() }),
    "+": () => canvas.zoom(1.3),
    "=": () => canvas.zoom(1.3),
    "-": () => canvas.zoom(1 / 1.3),
    0: () => canvas.fit(),
    Escape: () => go(query.screen ? { screen: null } : { q: null }),
  };
  const pans = { ArrowLeft: [PAN, 0], ArrowRight: [-PAN, 0], ArrowUp: [0, PAN], ArrowDown: [0, -PAN] };

  return {
    update(now) {
      const before = query;
      query = now;
      if (document.activeElement !== field) field.value = query.q ?? "";
      refill(
        switches,
        segments("Boxes", GROUPINGS, query.by, (by) => go({ by })),
        segments("Overlay", OVERLAYS, query.overlay, (name) => go({ overlay: name })),
      );
      panel.show(query.screen);
      const isBeyond = graph?.around && query.screen && query.screen !== graph.around;
      if (!before || before.by !== query.by || isBeyond) loadGraph();
      if (before?.overlay !== query.overlay) loadOverlay();
      paint();
      if (graph && before.screen !== query.screen) canvas.reveal(boxOf(graph, query.screen));
    },
    onKey(name) {
      const isInText = panel.element.contains(document.activeElement) || card.contains(document.activeElement);
      return keys[name] ?? (pans[name] && !isInText ? () => canvas.pan(...pans[name]) : null);
    },
    leave() {
      stopWatching();
      panel.show(undefined);
    },
  };
}
