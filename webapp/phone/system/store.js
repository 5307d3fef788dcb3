// All of the phone's state: one JSON value that can be read, patched and restored.

import { apps, installed } from "./apps.js";
import { readClock, resetClock, setRealTime, setSimulatedTime } from "./clock.js";
import { isObject, merge } from "./merge.js";

export const state = { os: null, apps: null };

/** Goes up whenever the state is replaced whole, so that nothing on screen outlives it. */
export let generation = 0;

let notify;

export function onChange(listener) {
  notify = listener;
}

/** Runs `edit`, then redraws the screen before returning. */
export function change(edit) {
  try {
    edit();
  } finally {
    notify();
  }
}

const copy = (value) => JSON.parse(JSON.stringify(value));

export function activeTask() {
  return state.os.tasks.find((task) => task.taskId === state.os.activeTaskId) ?? null;
}

/** The sections of `os` that are worked out on each read, never stored. */
function derivedSections() {
  const task = activeTask();
  return {
    time: readClock(),
    activeAppId: task?.rootAppId ?? null,
    runningApps: state.os.tasks.map(({ rootAppId }) => rootAppId),
    isLauncherVisible: task === null,
    installedApps: [...apps.values()].map(({ id, name }) => ({
      id,
      name,
      type: id === "answer_sheet" ? "system" : "plugin",
    })),
  };
}

function storedSections() {
  return {
    tasks: [],
    activeTaskId: null,
    isRecentsVisible: false,
    settings: { global: { airplaneMode: false }, system: { batteryPercent: 86 } },
    services: { keyboard: { visible: false } },
  };
}

export function snapshot() {
  return copy({ os: { ...derivedSections(), ...state.os }, apps: state.apps });
}

export function resetState() {
  resetClock();
  state.os = storedSections();
  state.apps = Object.fromEntries([...apps].map(([id, app]) => [id, { ...copy(app.defaults), _temp: {} }]));
  generation += 1;
}

export function restoreState(earlier) {
  writeOs(earlier.os, earlier.os.time);
  for (const id of apps.keys()) state.apps[id] = earlier.apps[id] ?? state.apps[id];
  generation += 1;
}

/** A whole snapshot replaces the state, since merging could not remove what was added after it. */
export function patchState(patch, deep) {
  checkPatch(patch);
  if (isWholeSnapshot(patch)) return restoreState(copy(patch));
  // In a shallow patch, undefined removes a key.
  const apply = (value, part) => (deep ? merge(value, copy(part)) : copy({ ...value, ...part }));
  if (patch.os) writeOs(apply(state.os, patch.os), patch.os.time);
  for (const [id, part] of Object.entries(patch.apps ?? {})) {
    if (part) state.apps[id] = apply(state.apps[id], part);
  }
}

function checkPatch(patch) {
  if (!isObject(patch) || ![patch.os ?? {}, patch.apps ?? {}].every(isObject)) {
    throw new Error("a state patch looks like {os: {...}, apps: {<app id>: {...}}}");
  }
  for (const [id, part] of Object.entries(patch.apps ?? {})) {
    installed(id);
    if (!isObject(part ?? {})) throw new Error(`the patch for apps.${id} must be an object`);
  }
}

function isWholeSnapshot(patch) {
  return (
    Object.keys({ ...derivedSections(), ...storedSections() }).every((name) => name in (patch.os ?? {})) &&
    [...apps.keys()].every((id) => patch.apps?.[id])
  );
}

function writeOs(sections, time) {
  const derived = derivedSections();
  const stored = Object.fromEntries(Object.entries(sections).filter(([name]) => !(name in derived)));
  if (!Array.isArray(stored.tasks) || !stored.tasks.every(isTask)) {
    throw new Error("os.tasks takes only tasks that getState() gave; use __OS__.openApp to open an app");
  }
  if (time?.mode === "real") setRealTime();
  else if (time?.timestamp !== undefined) setSimulatedTime(time.timestamp, false);
  state.os = { ...stored, services: { ...storedSections().services, ...stored.services } };
}

function isTask(task) {
  return apps.has(task?.rootAppId) && task.stack?.[0]?.history?.length > 0;
}
