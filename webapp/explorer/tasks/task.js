// One task: its instances by seed, a replay, its proof and its code.

import { adjust, go, here, link } from "../lib/address.js";
import { call, startJob, whenJobsEnd } from "../lib/api.js";
import { codeBlock } from "../lib/code.js";
import { fill, h, refill } from "../lib/dom.js";
import { busy, problemBox, runIn, section, templateOf } from "../lib/parts.js";
import { filmstrip } from "./filmstrip.js";
import { proofReport, verdictChip } from "./proof.js";
import { repairPanel } from "./repair.js";

const SAMPLES = 5;

export function taskView(root, id) {
  const [head, instances, proof, code, title, replay] = [h("header", busy("Reading")), h("div"), h("div"), h("div"), h("div"), h("div")];
  let [query, film, filming, sampling] = [null, null, null, null];
  const samples = new Map();
  const whole = (text) => Math.max(Number.parseInt(text, 10) || 0, 0);
  const seed = () => whole(query.seed);
  const step = () => Math.min(whole(query.step), film.frames.length - 1);
  const prove = () => startJob("prove", { tasks: [id] }).result.catch(() => {});
  const solve = () => startJob("prove", { tasks: [id], solve: true }).result.catch(() => {});
  const repair = repairPanel(id, () => (load(), go({ probe: null, step: null }), shoot()));
  fill(root, head, h("div.columns", h("div", repair.element, proof, instances, code), h("div.replay", title, replay)));

  async function load() {
    const task = await call("task", { task: id }).catch((problem) => problem);
    if (task instanceof Error) return fill(root, problemBox(task));
    const apps = task.apps.map((app) => h("a", { href: link("graph", app, { overlay: "coverage" }) }, app));
    refill(
      head,
      h("div", h("h1", id, " ", verdictChip(task)), h("p", templateOf(task.templates[0] ?? ""))),
      h("div.row", apps, task.family && h("a", { href: link("tasks", "", { family: task.family }) }, task.family), task.verdict !== "proven" && [h("button", { onclick: solve }, "Solve"), h("button", { onclick: repair.propose }, "Fix")], h("button.primary", { onclick: prove, "data-key": "prove" }, "Prove")),
    );
    const replayLink = (probe) => here({ probe: probe.name, seed: probe.seed, step: null });
    const unproven = task.verdict === "unproven" && h("p.quiet", task.reason);
    const lacking = h("p.quiet", task.reason ?? (task.verdict ? "It was proven when it was written." : "It has not been run as it is now."));
    fill(proof, section("Proof", task.proof ? [unproven, proofReport(task.proof, task.pictures, replayLink)] : lacking));
    fill(code, section("Code", codeBlock(task.code, `${task.file}:${task.line}`)));
  }

  function paintSamples(note = null) {
    const row = ([number, { instruction }]) =>
      h("a", { href: here({ seed: number, probe: null, step: null }), "data-key": `seed ${number}`, "aria-current": number === seed() && !query.probe && "true" }, h("code.quiet", number), h("span", instruction));
    const field = h("input", { type: "number", min: 0, value: seed(), "aria-label": "Seed", "data-key": "seed", onchange: ({ target }) => go({ seed: whole(target.value), probe: null, step: null }) });
    const more = h("button.small", { onclick: sample, "data-key": "more" }, "More");
    const rows = [...samples].sort(([one], [other]) => one - other).map(row);
    refill(instances, section("Instances", h("div.picks.seeds", rows), note, h("div.row", more, h("label", "Seed ", field))));
  }

  function sample() {
    const seeds = [];
    for (let number = 0; seeds.length < SAMPLES; number += 1) if (!samples.has(number)) seeds.push(number);
    const keep = (drawn) => (drawn.forEach((each) => samples.set(each.seed, each)), paintSamples());
    sampling?.drop();
    sampling = startJob("samples", { task: id, seeds }, { onPart: keep });
    sampling.result.then(keep, (problem) => paintSamples(problemBox(problem)));
  }

  function paintFilm() {
    const scrolled = replay.querySelector(".strip")?.scrollLeft ?? 0;
    refill(replay, h("blockquote", film.instruction), filmstrip(film, step(), query.probe ? "counterexample" : "solution"));
    replay.querySelector(".strip").scrollLeft = scrolled;
    replay.querySelector(".strip [aria-pressed=true]").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function shoot() {
    filming?.drop();
    film = null;
    const back = query.probe && h("a", { href: here({ probe: null, step: null }) }, "Show the solution");
    fill(title, h("div.row", h("h3", query.probe ? `The counterexample of ${query.probe}, seed ${seed()}` : `Replay of seed ${seed()}`), back));
    filming = runIn(replay, "Replaying", "film", { task: id, seed: seed(), probe: query.probe }, (shot) => {
      film = shot;
      if (!query.probe) samples.set(shot.seed, shot);
      paintFilm();
      paintSamples();
      if (!sampling) sample();
    });
  }

  load();
  const stopWatching = whenJobsEnd((job) => job.lane === "proving" && (load(), query.probe || shoot()));
  const move = (by) => () => film && adjust({ step: Math.min(Math.max(step() + by, 0), film.frames.length - 1) });
  const keys = { ArrowLeft: move(-1), ArrowRight: move(1), p: prove };
  return {
    update(now) {
      const before = query;
      query = now;
      paintSamples();
      if (!before || before.seed !== query.seed || before.probe !== query.probe) shoot();
      else if (film) paintFilm();
    },
    onKey: (key) => keys[key],
    leave: () => (stopWatching(), filming?.drop(), sampling?.drop()),
  };
}
