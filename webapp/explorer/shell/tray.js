// Long work stays in sight, whichever view is open, and can be cancelled there.

import { call, isOver, watchJobs } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";

const LINGER_MILLISECONDS = 5000;
const ENDINGS = { done: "Finished", cancelled: "Cancelled" };

function card(job) {
  const [text, meter] = [h("p.quiet"), h("progress")];
  const cancel = () => call("cancel", { job: job.id }).catch(() => {});
  const action = h("span", h("button.small", { onclick: cancel }, "Cancel"));
  const element = h("div.job", h("div.row", h("strong", job.title), action), text, meter);
  return {
    element,
    isOver: false,
    update(now) {
      element.dataset.state = now.state;
      fill(text, now.problem?.message ?? ENDINGS[now.state] ?? (now.text || (now.state === "waiting" ? "Waiting" : "Starting")));
      // Progress is told as "edge 12/80 ...".
      const [, done, total] = now.text.match(/^[a-z ]+ (\d+)\/(\d+)/) ?? [];
      if (total) meter.value = done / total;
      else meter.removeAttribute("value");
      if (!isOver(now)) return;
      this.isOver = true;
      meter.remove();
      const close = h("button.plain", { onclick: () => element.remove(), "aria-label": "Dismiss" }, "×");
      fill(action, now.state === "done" && now.link && h("a", { href: now.link }, "Show"), close);
      if (now.state === "failed") addEventListener("hashchange", () => element.remove(), { once: true });
      else setTimeout(() => element.remove(), LINGER_MILLISECONDS);
    },
  };
}

export function jobTray() {
  const tray = h("aside.tray", { "aria-label": "Jobs", "aria-live": "polite" });
  const cards = new Map();
  watchJobs((jobs) => {
    for (const job of jobs.filter((each) => each.lane === "proving")) {
      if (!cards.has(job.id) && !isOver(job)) {
        cards.set(job.id, card(job));
        tray.append(cards.get(job.id).element);
      }
      if (cards.get(job.id)?.isOver === false) cards.get(job.id).update(job);
    }
  });
  return tray;
}
