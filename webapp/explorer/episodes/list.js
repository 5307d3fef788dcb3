// The recorded episodes of the workspace.

import { adjust, link } from "../lib/address.js";
import { call } from "../lib/api.js";
import { fill, h, refill } from "../lib/dom.js";
import { busy, chip, counted, problemBox, withCode, rewardText } from "../lib/parts.js";

const PAGE = 200;

export function episodesView(root) {
  const [body, count] = [h("div.rows", busy("Looking for recordings")), h("span.quiet", { role: "status" })];
  let [query, episodes, limit] = [{}, null, PAGE];
  const field = h("input", { type: "search", placeholder: "Search episodes  /", "aria-label": "Search episodes", oninput: ({ target }) => adjust({ q: target.value }) });
  fill(root, h("div.tools", field, count), body);

  function paint() {
    if (!episodes) return;
    const words = (query.q ?? "").toLowerCase().split(/\s+/);
    const says = (each) => words.every((word) => [each.file, each.task, each.instruction, each.ending].join(" ").toLowerCase().includes(word));
    const shown = episodes.filter(says);
    fill(count, `${shown.length} of ${counted(episodes.length, "episode")}`);
    const advice = "No episode is recorded in the workspace. Give the environment `record=FOLDER`, or name a folder with `taskkit explore --recording PATH`.";
    if (!episodes.length) return fill(body, h("div.notice", h("p", withCode(advice))));
    const more = h("button", { onclick: () => ((limit = Infinity), paint()) }, `Show all ${shown.length}`);
    const head = h("thead", h("tr", ["Task", "Instruction", "Steps and reward", "End"].map((title) => h("th", title))));
    refill(body, h("table", head, h("tbody", shown.slice(0, limit).map(row))), shown.length > limit && more);
  }

  call("episodes").then(
    (found) => ((episodes = found), paint()),
    (problem) => fill(body, problemBox(problem)),
  );
  return {
    update(now) {
      query = now;
      if (document.activeElement !== field) field.value = query.q ?? "";
      paint();
    },
  };
}

function row({ file, line, task, seed, instruction, steps, reward, ending, stop_reason }) {
  const href = link("episode", file, { line: line > 1 ? line : null });
  return h(
    "tr",
    h("td", h("a", { href, title: file, "data-key": href }, task), seed !== undefined && h("small.quiet", `seed ${seed}`)),
    h("td", instruction),
    h("td.quiet", steps !== undefined && `${counted(steps, "step")}, ${rewardText(reward)}`),
    h("td", chip(ending, stop_reason)),
  );
}
