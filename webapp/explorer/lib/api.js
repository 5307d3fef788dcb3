// Calls to the server, and the jobs that some of them start.

const RETRY_MILLISECONDS = 3000;

export class Problem extends Error {
  constructor({ message, remedy = null, place = null, isCancelled = false }) {
    super(message);
    Object.assign(this, { remedy, place, isCancelled });
  }
}

export async function call(name, given = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" } };
  let reply;
  try {
    reply = await (await fetch(`api/${name}`, { ...request, body: JSON.stringify(given) })).json();
  } catch {
    throw new Problem({ message: "The explorer does not answer.", remedy: "Run `taskkit explore` again." });
  }
  if (reply.problem) throw new Problem(reply.problem);
  return reply.result;
}

const watchers = new Set();
let jobs = [];

/** Calls `watcher(jobs)` now and whenever a job changes, until the function that it gives is called. */
export function watchJobs(watcher) {
  watchers.add(watcher);
  queueMicrotask(() => watchers.has(watcher) && watcher(jobs));
  return () => watchers.delete(watcher);
}

/** Calls `action(job)` for each job that ends from now on. */
export function whenJobsEnd(action) {
  const ended = new Set(jobs.filter(isOver).map((job) => job.id));
  return watchJobs((all) => {
    for (const job of all.filter((each) => isOver(each) && !ended.has(each.id))) {
      ended.add(job.id);
      action(job);
    }
  });
}

export const isOver = (job) => !["waiting", "running"].includes(job.state);

async function listen() {
  for (let version = -1; ; ) {
    try {
      ({ version, jobs } = await call("news", { since: version }));
    } catch (problem) {
      jobs = jobs.map((job) => (isOver(job) ? job : { ...job, state: "failed", problem }));
      version = -1;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
    for (const watcher of [...watchers]) watcher(jobs);
  }
}
listen();

/**
 * Start a job. `result` is a promise of its outcome, and `onPart` gets that as it grows. After `drop()`
 * neither says any more.
 */
export function startJob(name, given, { onPart, onProgress } = {}) {
  let isDropped = false;
  const started = call(name, given);
  const follow = (id) =>
    new Promise((resolve, reject) => {
      let revision = 0;
      const stop = watchJobs(async (all) => {
        const job = all.find((each) => each.id === id);
        if (isDropped || (job && isOver(job))) stop();
        if (isDropped || !job) return;
        if (job.state === "failed") return reject(new Problem(job.problem));
        if (job.state === "cancelled") return reject(new Problem({ message: "Cancelled.", isCancelled: true }));
        onProgress?.(job);
        if (job.state !== "done" && !(onPart && job.revision > revision)) return;
        const own = (revision = job.revision);
        const result = await call("result", { job: id }).catch(reject);
        if (isDropped || own !== revision) return;
        (job.state === "done" ? resolve : onPart)(result);
      });
    });
  const cancel = (gently) => started.then((job) => call("cancel", { job, gently })).catch(() => {});
  return {
    result: started.then(follow),
    cancel: () => cancel(false),
    drop() {
      isDropped = true;
      cancel(true);
    },
  };
}
