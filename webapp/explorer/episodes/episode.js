// One recorded episode as a filmstrip. A replay checks it, and gives the pictures that were not recorded.

import { adjust, link } from "../lib/address.js";
import { call } from "../lib/api.js";
import { fill, h, refill } from "../lib/dom.js";
import { busy, changeList, chip, counted, problemBox, rewardText, runIn } from "../lib/parts.js";
import { filmstrip } from "../tasks/filmstrip.js";

function divergenceBox(found) {
  if (!found) return h("p", { role: "status" }, chip("same"), " A replay takes every step as it was recorded.");
  const side = (title, changes) => changes.length > 0 && [h("h4", title), changeList(changes)];
  return h(
    "div",
    problemBox({ message: `A replay diverges ${found.step ? `at step ${found.step}` : "at the start"}: ${found.reason}.` }),
    side("Only in the recording", found.only_recorded),
    side("Only in the replay", found.only_replayed),
  );
}

export function episodeView(root, file) {
  const [head, check, replay] = [h("header", busy("Reading")), h("div"), h("div")];
  let [query, film, running] = [null, null, null];
  const line = () => Number.parseInt(query.line, 10) || 1;
  const step = () => Math.min(Math.max(Number.parseInt(query.step, 10) || 0, 0), film.frames.length - 1);
  fill(root, head, h("div.replay", check, replay));

  function paint() {
    const scrolled = replay.querySelector(".strip")?.scrollLeft ?? 0;
    refill(replay, h("blockquote", film.instruction), filmstrip(film, step(), "episode"));
    replay.querySelector(".strip").scrollLeft = scrolled;
    replay.querySelector(".strip [aria-pressed=true]").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function rerun() {
    running?.drop();
    running = runIn(check, "Replaying", "rerun", { file, line: line() }, ({ screenshots, divergence }) => {
      screenshots.slice(0, divergence?.kind === "verdict" ? undefined : divergence?.step).forEach((shot, at) => (film.frames[at].screenshot ||= shot));
      fill(check, divergenceBox(divergence));
      paint();
    });
  }

  async function load() {
    running?.drop();
    const episode = await call("episode", { file, line: line() }).catch((problem) => problem);
    if (episode instanceof Error) return fill(head, problemBox(episode));
    const { task, seed, steps, reward, ending, stop_reason } = episode;
    const facts = [`seed ${seed}`, counted(steps, "step"), `reward ${rewardText(reward)}`, stop_reason ?? "it has no end", file];
    fill(
      head,
      h("div", h("h1", task, " ", chip(ending)), h("p.quiet", facts.join(" · "))),
      h("div.row", h("a", { href: link("task", task, { seed }) }, "The task"), h("button.primary", { onclick: rerun }, "Replay")),
    );
    film = episode.film;
    paint();
    if (film.frames.some((frame) => !frame.screenshot)) rerun();
  }

  const move = (by) => () => film && adjust({ step: Math.min(Math.max(step() + by, 0), film.frames.length - 1) });
  const keys = { ArrowLeft: move(-1), ArrowRight: move(1) };
  return {
    update(now) {
      const before = query;
      query = now;
      if (!before || before.line !== query.line) load();
      else if (film) paint();
    },
    onKey: (key) => keys[key],
    leave: () => running?.drop(),
  };
}
