// A replay, frame by frame, with what each step changed.

import { adjust } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { changeList, chip, counted, pathOf, problemBox, rewardText, section, valueOf } from "../lib/parts.js";

/** A frame shows where the next step touches it. */
function picture({ frames }, index) {
  const point = frames[index + 1]?.aimed_at;
  const finger = point && h("i.finger");
  if (point) [finger.style.left, finger.style.top] = point.map((along) => `${along / 10}%`);
  const { screenshot, title } = frames[index];
  return h("span.still", screenshot ? h("img.shot", { src: screenshot, alt: `After ${title}` }) : h("span.shot"), finger);
}

/** What a verdict means depends on whose run it is: the `solution`, a `counterexample`, or an agent's `episode`. */
function verdictOf({ judgement: { success, clean }, frames }, kind) {
  const passes = success && clean;
  if (kind === "episode") return [h("span.chip", { "data-tone": "quiet" }, passes ? "goal met" : success ? "side effects" : "goal not met")];
  if (kind === "counterexample") return [h("span.chip", { "data-tone": "bad" }, passes ? "wrongly passed" : "refused")];
  if (passes || frames.some(({ changes }) => changes.length)) return [chip(passes ? "passed" : "failed")];
  return [chip("stops short"), "This path only walks to a screen, so it says nothing of the judge. Solve completes it."];
}

function judgement(film, kind) {
  const { judgement: found, has_solution, reply } = film;
  if (!has_solution) return h("p.quiet", "The task has no solution to replay. Solve may find one.");
  if (!found) return null;
  const [verdict, meaning] = verdictOf(film, kind);
  const check = ({ field, expected, actual, passed }) =>
    h("li", h("span", { "data-tone": kind === "counterexample" || meaning ? "quiet" : passed ? "good" : "bad" }, passed ? "✓ " : "✗ "), pathOf(String(field)), h("div.sides", "wants", valueOf(expected), !passed && ["has", valueOf(actual)]));
  const unexpected = found.warnings.map(({ field, before, after }) => ({ path: field, before, after }));
  return section(
    ["The judge, at the end ", verdict],
    meaning && h("p.quiet", meaning),
    reply && h("p", "The answer that was given: ", h("code", reply)),
    h("ul.changes", found.checks.map(check)),
    unexpected.length > 0 && [h("h4", "Changes that it does not allow"), changeList(unexpected)],
  );
}

export function filmstrip(film, index, kind) {
  const frame = film.frames[index];
  const thumbnail = (each, at) =>
    h(
      "button",
      { "aria-pressed": String(at === index), "data-key": `frame ${at}`, title: each.title, onclick: () => adjust({ step: at }) },
      picture(film, at),
      h("small", { "data-tone": each.failure ? "bad" : each.changes.length > 0 && "warning" }, at ? `${at}. ${each.label || each.title}` : "Start"),
    );
  return [
    h("div.strip", { role: "group", "aria-label": "Steps" }, film.frames.map(thumbnail)),
    h(
      "div.frame",
      picture(film, index),
      h(
        "div",
        h("h2", index ? `${index}. ${frame.label || frame.title}` : "Start"),
        frame.label && h("p", h("code", frame.title)),
        h("p.quiet", frame.route.app ? `${frame.route.app} ${frame.route.path}` : "home screen", frame.agent_actions > 1 && ` · ${counted(frame.agent_actions, "action")} for an agent`, frame.reward !== null && ` · reward ${rewardText(frame.reward)}`),
        frame.failure && problemBox({ message: frame.failure }),
        index > 0 && section("This step changed", changeList(frame.changes, frame.route.app === "answer_sheet" ? "At most the AnswerSheet, from which the judge takes the answer." : "Nothing that a judge sees.")),
        judgement(film, kind),
      ),
    ),
  ];
}
