// All tasks, to filter and to prove.

import { adjust, go, link } from "../lib/address.js";
import { call, startJob, whenJobsEnd } from "../lib/api.js";
import { fill, h, refill, turns } from "../lib/dom.js";
import { busy, counted, problemBox, templateOf } from "../lib/parts.js";
import { verdictChip } from "./proof.js";

const PAGE = 200;
const FILTERS = {
  app: { all: "All apps", of: (task) => task.apps },
  family: { all: "All families", of: (task) => [task.family ?? "none"] },
  verdict: { all: "All verdicts", of: (task) => [task.verdict ?? "not run"] },
};

export function listView(root) {
  const [pickers, body, count] = [h("div.row"), h("div.rows", busy("Reading the tasks")), h("span.quiet", { role: "status" })];
  const turn = turns();
  let [query, tasks, limit, isComplete] = [{}, null, PAGE, false];
  const field = h("input", { type: "search", placeholder: "Search tasks  /", "aria-label": "Search tasks", oninput: ({ target }) => adjust({ q: target.value }) });
  const proveShown = () => startJob("prove", { tasks: filtered().map(({ id }) => id) }).result.catch(() => {});
  const prove = h("button.primary", { onclick: proveShown, disabled: true }, "Prove");
  fill(root, h("div.tools", field, pickers, count, prove), body);

  function filtered(except) {
    const words = (query.q ?? "").toLowerCase().split(/\s+/);
    const passes = (task) => ([name, { of }]) => name === except || !query[name] || of(task).includes(query[name]);
    const says = (task) => words.every((word) => [task.id, ...task.templates].join(" ").toLowerCase().includes(word));
    return tasks.filter((task) => Object.entries(FILTERS).every(passes(task)) && says(task));
  }

  function picker([name, { all, of }]) {
    const counts = new Map(query[name] ? [[query[name], 0]] : []);
    for (const value of filtered(name).flatMap(of)) counts.set(value, (counts.get(value) ?? 0) + 1);
    const options = [...counts].sort().map(([value, times]) => h("option", { value }, `${value} (${times})`));
    const given = { "aria-label": name, "data-key": name, value: query[name] ?? "", onchange: ({ target }) => go({ [name]: target.value }) };
    return h("select", given, h("option", { value: "" }, all), options);
  }

  function paint() {
    if (!tasks) return;
    const shown = filtered();
    refill(pickers, Object.entries(FILTERS).map(picker));
    fill(count, `${shown.length} of ${counted(tasks.length, "task")}`, !isComplete && ", reading their proofs…");
    fill(prove, `Prove ${shown.length === tasks.length ? "all" : "these"}`);
    prove.disabled = !shown.length;
    if (!tasks.length) return fill(body, h("div.notice", h("p", "There is no task yet. Make one from an action in the graph, or record one.")));
    const more = h("button", { onclick: () => ((limit = Infinity), paint()) }, `Show all ${shown.length}`);
    const head = h("thead", h("tr", ["Task", "Instruction", "Family", "Verdict"].map((title) => h("th", title))));
    refill(body, h("table", head, h("tbody", shown.slice(0, limit).map(row))), shown.length > limit && more);
  }

  async function load() {
    const isLatest = turn();
    for (const with_proofs of tasks ? [true] : [false, true]) {
      const loaded = await call("tasks", { with_proofs }).catch((problem) => problem);
      if (!isLatest()) return;
      if (loaded instanceof Error) return fill(body, problemBox(loaded));
      [tasks, isComplete] = [loaded, with_proofs];
      paint();
    }
  }

  function step(by) {
    const links = [...body.querySelectorAll("a")];
    links[Math.max(links.indexOf(document.activeElement) + by, 0)]?.focus();
  }

  load();
  const stopWatching = whenJobsEnd((job) => job.lane === "proving" && load());
  const keys = { j: () => step(1), k: () => step(-1), p: () => prove.click() };
  return {
    update(now) {
      query = now;
      if (document.activeElement !== field) field.value = query.q ?? "";
      paint();
    },
    onKey: (key) => keys[key],
    leave: () => (stopWatching(), turn()),
  };
}

function row(task) {
  const [suite, name] = task.id.split(/\.(?=[^.]*$)/);
  return h(
    "tr",
    h("td", h("a", { href: link("task", task.id), "data-key": task.id }, name), h("small.quiet", suite)),
    h("td", templateOf(task.templates[0] ?? ""), task.reason && task.verdict !== "unproven" && h("small.quiet.reason", { title: task.reason }, task.reason)),
    h("td.quiet", task.family),
    h("td", verdictChip(task)),
  );
}
