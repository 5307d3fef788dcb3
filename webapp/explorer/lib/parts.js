// Small pieces that several views show.

import { startJob } from "./api.js";
import { fill, h } from "./dom.js";

const SHORT_VALUE = 90;
const CHANGES_SHOWN = 6;
const TONES = {
  good: ["proven", "passed", "worked", "same"],
  bad: ["faulty", "failed", "error", "crashed"],
  quiet: ["skipped", "not run"],
};

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const rewardText = (reward) => String(Number(reward.toPrecision(3)));

export function chip(word, title = null) {
  const tone = Object.keys(TONES).find((each) => TONES[each].includes(word)) ?? "warning";
  return h("span.chip", { "data-tone": tone, title }, word.replaceAll("-", " "));
}

/** Messages put commands between backticks. */
export const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

export function problemBox({ message, remedy, place, isCancelled }) {
  if (isCancelled) return h("p.quiet", { role: "status" }, message);
  return h(
    "div.problem",
    { role: "alert" },
    place && h("code", place),
    h("p", withCode(message)),
    remedy && h("p.quiet", withCode(remedy)),
  );
}

export const busy = (text) => h("p.busy", { role: "status" }, h("span.spinner"), h("span", text));

/** Run a job while `place` shows its progress and a Cancel button. A problem is shown there too. */
export function runIn(place, text, name, given, onDone) {
  const line = busy(text);
  const onProgress = (job) => fill(line.lastChild, job.state === "waiting" ? "Waiting its turn" : job.text || text);
  const job = startJob(name, given, { onProgress });
  fill(place, h("div.row", line, h("button.small", { onclick: job.cancel }, "Cancel")));
  job.settled = job.result.then(onDone, (problem) => fill(place, problemBox(problem)));
  return job;
}

export function stepText(step) {
  if (typeof step === "string") return step;
  const params = Object.entries(step.params ?? {}).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return params.length ? `${step.id}(${params.join(", ")})` : step.id;
}

export const stepList = (steps) =>
  h(
    "ol.steps",
    steps.map((step) => h("li", step.label && h("span", step.label), h("code", breakable(stepText(step))))),
  );

/** A long value opens to its whole. */
export function valueOf(value, tag = "code") {
  const text = JSON.stringify(value ?? null);
  if (text.length <= SHORT_VALUE) return h(tag, text);
  const whole = h("pre", JSON.stringify(value, null, 2));
  return h("details.value", h("summary", h(tag, `${text.slice(0, SHORT_VALUE)}…`)), whole);
}

const isNothing = (value) => value === null || value === undefined;

export const sides = ({ before, after }) =>
  h("div.sides", !isNothing(before) && valueOf(before, "del"), !isNothing(after) && valueOf(after, "ins"));

/** An id or a path, which a line breaks between its parts. */
export const breakable = (text) => text.split(/(?<=[./(=])/).map((part) => [part, h("wbr")]);

export const pathOf = (path) => h("code.path", breakable(path));

export function changeList(changes, ifNone = "Nothing changes.") {
  if (!changes.length) return h("p.quiet", ifNone);
  const list = (some) => h("ul.changes", some.map((change) => h("li", pathOf(change.path), sides(change))));
  const rest = changes.slice(CHANGES_SHOWN);
  return [
    list(changes.slice(0, CHANGES_SHOWN)),
    rest.length > 0 && h("details", h("summary", `${rest.length} more`), list(rest)),
  ];
}

export const section = (title, ...children) => h("section", h("h3", title), children);

/** Buttons of which one is pressed. `choices` are [value, label] pairs. */
export function segments(label, choices, chosen, choose) {
  const button = ([value, text]) =>
    h(
      "button",
      { "aria-pressed": String(value === chosen), "data-key": `${label} ${text}`, onclick: () => choose(value) },
      text,
    );
  return h("div.segments", { role: "group", "aria-label": label }, choices.map(button));
}

/** An instruction, with its placeholders set off. */
export const templateOf = (text) =>
  text.split(/(\{\w+\})/).map((part, index) => (index % 2 ? h("var", part) : part));
