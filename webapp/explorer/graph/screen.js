// The panel of one screen. Until the app is crawled, its picture and its actions' changes come from a visit.

import { go, here, link } from "../lib/address.js";
import { call, startJob } from "../lib/api.js";
import { fill, h, refill, turns } from "../lib/dom.js";
import { busy, chip, counted, problemBox, section, stepList } from "../lib/parts.js";
import { actionList } from "./actions.js";

export function screenPanel(app, isDeclared) {
  const element = h("aside.screen", { hidden: true, "aria-label": "Screen" });
  const turn = turns();
  const made = new Map();
  let [id, screen, visit, visiting] = [undefined, null, null, null];

  function picture() {
    const source = screen.screenshot ?? visit?.screenshot;
    if (source) return h("img.shot", { src: source, alt: `The screen ${screen.id}` });
    const cause = screen.cause ?? visit?.cause;
    const stop = h("button.small", { onclick: visiting?.cancel }, "Cancel");
    return h("div.shot.empty", cause ? h("p", cause) : visiting ? [busy("Opening it"), stop] : h("p", "No picture"));
  }

  function paint() {
    const tried = new Map(visit?.actions.map((action) => [action.id, action]));
    const actions = screen.actions.map((action) => ({ ...action, ...tried.get(action.id) }));
    refill(
      element,
      h(
        "header",
        h("div", h("h2", screen.description || screen.id), h("code.quiet", screen.id, screen.component && ` · ${screen.component}`)),
        h("button.plain", { onclick: () => go({ screen: null }), "aria-label": "Close", "data-key": "close" }, "×"),
      ),
      h("div.glance", picture(), h("div", ways(screen, screen.crawled_way ?? visit?.way), tasks(screen.tasks))),
      section(`Actions · ${actions.length}`, actionList(app, actions, made, Boolean(visiting))),
      section(`Leads to · ${screen.transitions.length}`, h("div.picks", screen.transitions.map(transition))),
      screen.other_states.length > 0 && section("Other states", h("div.picks", screen.other_states.map(state))),
    );
  }

  async function load() {
    const isLatest = turn();
    const loaded = await call("screen", { app, screen: id }).catch((problem) => problem);
    if (!isLatest()) return false;
    if (loaded instanceof Error) fill(element, problemBox(loaded));
    else screen = loaded;
    return screen === loaded;
  }

  function look() {
    const seen = (part) => ((visit = part), paint());
    const ended = (whole) => ((visiting = null), seen(whole));
    visiting = startJob("visit", { app, screen: screen.id }, { onPart: seen });
    visiting.result.then(ended, (problem) => ended({ actions: [], ...visit, cause: problem.message }));
  }

  return {
    element,
    async show(wanted) {
      if (wanted === id) return;
      visiting?.drop();
      [id, screen, visit, visiting] = [wanted, null, null, null];
      element.hidden = id === undefined;
      if (id === undefined) return turn();
      fill(element, busy("Reading"));
      element.scrollTop = 0;
      if (!(await load())) return;
      if (!screen.crawled && isDeclared) look();
      paint();
    },
    async refresh() {
      if (screen && (await load())) paint();
    },
  };
}

function ways(screen, taken) {
  const [first, ...others] = screen.ways;
  const labels = new Map(screen.ways.flat().map(({ id, label }) => [id, label]));
  const steps = taken && !taken.link ? taken.steps.map((step) => ({ ...step, label: labels.get(step.id) })) : first;
  const unlisted = screen.way_count - screen.ways.length;
  const prepared = Object.entries(taken?.prepare ?? {}).map(([path, value]) => `${path} = ${JSON.stringify(value)}`);
  return section(
    "Way here",
    !steps ? h("p.quiet", screen.unreachable) : steps.length ? stepList(steps) : h("p.quiet", "The app opens on it."),
    prepared.length > 0 && h("p.quiet", "It needs ", h("code", prepared.join(", "))),
    taken?.link && h("p.quiet", "The picture was taken by a jump to ", h("code", taken.link)),
    others.length > 0 &&
      h(
        "details",
        h("summary", `${counted(screen.way_count - 1, "other way")} as short`),
        others.map(stepList),
        unlisted > 0 && h("p.quiet", `and ${unlisted} more`),
      ),
  );
}

function tasks(all) {
  const row = ({ id, actions }) =>
    h("a", { href: link("task", id), title: id }, h("span", id.replace(/^.*\./, "")), !actions.length && h("small.quiet", "passes through"));
  return section(`Tasks · ${all.length}`, all.length ? h("div.picks.short", all.map(row)) : h("p.quiet", "None comes here."));
}

const transition = ({ id, label, target, status, cause }) =>
  h(
    "a",
    { href: here({ screen: target }), title: cause },
    h("span", label || id, " ", status && status !== "worked" && chip(status)),
    h("code.quiet", `${id} → ${target}`),
  );

const state = (id) => h("a", { href: here({ screen: id }) }, h("code", id));
