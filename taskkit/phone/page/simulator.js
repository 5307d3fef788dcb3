// The simulator as a whole: booting, apps, state and reset.

const activeApp = () => window.__OS__?.getState?.().activeAppId ?? null;

function currentRoute() {
  const route = window.__OS__?.getAppRoute();
  return route?.app ? { app: route.app, path: route.path } : {};
}

function currentPlace() {
  const { app, path } = currentRoute();
  return app ? `${app} ${path}` : (activeApp() ?? "the home screen");
}

const speaksProtocol = () => Boolean(window.__SIM__?.getState && window.__OS__ && window.__SIM_INPUT__);

const session = {
  pristine: null,
  storage: [],
  clockAt: null,
  loadedApps: new Set(),
  // Something happened that comparing states cannot vouch for, so the next reset reloads.
  stale: false,
  // The sections as Python last got them, and the token that it got them under.
  sent: new Map(),
  sentAs: null,
};

async function boot() {
  if (document.readyState !== "complete") await firstEvent(window, "load");
  const hasBegun = () => Object.keys(window).some((name) => name.startsWith("__SIM"));
  if (!(await comesUp(speaksProtocol, hasBegun))) return false;
  session.clockAt = window.__SIM_TIME__?.now();
  stopClock();
  await settle();
  await beginAfresh();
  return true;
}

/** Scripts that loaded until now are not the first step's, which would get a second more for them. */
async function beginAfresh() {
  await anyImports();
  restartTimeAndChance();
}

// `Date` runs with the timers, for debouncing to work; the clock that apps show and store does not.
const stopClock = () => window.__SIM_TIME__?.setSimulatedTime?.(session.clockAt, false);

const withoutNodes = (_, value) => (value instanceof Node || value instanceof Window ? undefined : value);

function toJson(value) {
  try {
    return JSON.stringify(value);
  } catch {
    return JSON.stringify(value, withoutNodes);
  }
}

/** The state by section: each app and each part of the OS, under a name such as "apps.notes". */
function readSections() {
  const sections = new Map();
  const state = __SIM__.getState();
  for (const group of ["os", "apps"]) {
    for (const [key, value] of Object.entries(state[group] ?? {})) {
      const json = toJson(value);
      if (json !== undefined) sections.set(`${group}.${key}`, { group, key, value, json });
    }
  }
  return sections;
}

/** Every section's name and JSON, with null for JSON that the caller got under the token `known`. */
function changedSections(known, token) {
  const sent = known === session.sentAs ? session.sent : new Map();
  const sections = [...readSections()].map(([name, { json }]) => [name, json]);
  session.sent = new Map(sections);
  session.sentAs = token;
  return sections.map(([name, json]) => [name, sent.get(name) === json ? null : json]);
}

function copyOf(value) {
  try {
    return structuredClone(value);
  } catch {
    return JSON.parse(toJson(value));
  }
}

const keep = (section) => ({ ...section, value: copyOf(section.value) });

function rememberPristine() {
  session.pristine = new Map([...readSections()].map(([name, section]) => [name, keep(section)]));
  session.storage = [localStorage, sessionStorage].map((storage) => [storage, { ...storage }]);
}

// Taken before the simulator can replace them with methods that rename the keys.
const { setItem, removeItem } = Storage.prototype;

/** Apps keep more in storage than they show in the state, such as how far a list was scrolled. */
function restoreStorage() {
  for (const [storage, items] of session.storage) {
    for (const key of Object.keys(storage)) if (!Object.hasOwn(items, key)) removeItem.call(storage, key);
    for (const [key, item] of Object.entries(items)) setItem.call(storage, key, item);
  }
}

const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

const withSortedKeys = (_, value) =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

function sameSection(one, other) {
  if (!one || !other || one.json.length !== other.json.length) return false;
  const sorted = (section) => JSON.stringify(JSON.parse(section.json), withSortedKeys);
  return one.json === other.json || sorted(one) === sorted(other);
}

function dirtySections(sections) {
  const names = new Set([...sections.keys(), ...session.pristine.keys()]);
  return [...names].filter((name) => !sameSection(sections.get(name), session.pristine.get(name)));
}

/** Load apps' heavy data (all apps' for null). What that adds to the state belongs to the pristine state. */
async function loadData(appIds) {
  const wanted = (appIds ?? installedApps().map((app) => app.id)).filter((id) => !session.loadedApps.has(id));
  if (!wanted.length) return;
  const before = readSections();
  // A build may lack an app's data set. That matters only to a caller who names the app.
  const loading = wanted.map(async (id) => {
    await __SIM__.waitForData?.([id]);
    session.loadedApps.add(id);
  });
  await drive(appIds ? Promise.all(loading) : Promise.allSettled(loading));
  await quiet();
  for (const [name, section] of readSections()) {
    if (sameSection(section, before.get(name))) continue;
    if (sameSection(before.get(name), session.pristine?.get(name))) session.pristine.set(name, keep(section));
    else session.stale = true;
  }
}

function installedApps() {
  const { os, apps } = __SIM__.getState();
  return os.installedApps ?? Object.keys(apps).map((id) => ({ id }));
}

function unknownApps(appIds) {
  const known = [...installedApps().map((app) => app.id), ...Object.keys(__SIM__.getState().apps)];
  return appIds.filter((id) => !known.includes(id));
}

/** Bring an app, given by id or name, to the front. Gives its id, or null if there is no such app. */
async function openApp(name) {
  const apps = installedApps();
  const app = apps.find(({ id }) => id === name) ?? apps.find((candidate) => candidate.name === name);
  if (!app) return null;
  await loadData([app.id]);
  __OS__.openApp(app.id);
  await settle();
  await importsLoaded();
  return app.id;
}

function closeApps() {
  for (const task of [...__OS__.getState().tasks]) {
    // `closeApp` may record the closing in the state.
    if (__OS__.closeTask) __OS__.closeTask(task.taskId);
    else __OS__.closeApp(task.rootAppId);
  }
  __OS__.goHome();
}

/** What an episode left scheduled must not happen in the next one. */
async function runLeftoverTimers() {
  for (const timer of [...time.timers.values()]) {
    if (timer.repeats || !time.timers.has(timer.id)) continue;
    await runTimer({ ...timer, due: time.now });
  }
}

/** The patch that turns `current` into `wanted`, `depth` levels deep. Undefined removes a key. */
function patchBetween(current, wanted, depth) {
  if (!depth || !isRecord(current) || !isRecord(wanted)) return copyOf(wanted);
  const changed = Object.keys({ ...current, ...wanted }).filter(
    (key) => toJson(current[key]) !== toJson(wanted[key]),
  );
  return Object.fromEntries(changed.map((key) => [key, patchBetween(current[key], wanted[key], depth - 1)]));
}

/** Write back only what differs: setting a system value, even to itself, has side effects. */
function restoreSections(names, sections) {
  const os = {};
  for (const name of names.filter((candidate) => session.pristine.has(candidate))) {
    const { group, key, value } = session.pristine.get(name);
    if (group === "apps") restoreApp(key, sections.get(name)?.value, value);
    else os[key] = patchBetween(sections.get(name)?.value, value, Infinity);
  }
  __SIM__.setState({ os }, { deep: true });
}

/** A key at a time: one that is derived from earlier ones comes back with them, and writing it would pin it. */
function restoreApp(app, current, wanted) {
  Object.entries(patchBetween(current, wanted, 1)).forEach(([key, value], position) => {
    if (position && toJson(__SIM__.getState().apps[app]?.[key]) === toJson(value)) return;
    __SIM__.setState({ apps: { [app]: { [key]: value } } }, { deep: false });
  });
}

/** A simulator may take a whole snapshot as a replacement, where it would only merge a part of one. */
function restoreWhole() {
  const state = { os: {}, apps: {} };
  for (const { group, key, value } of session.pristine.values()) state[group][key] = copyOf(value);
  __SIM__.setState(state, { deep: false });
}

/** Go back to the pristine state. Gives the sections that did not come back, for which a reload is needed. */
async function resetInPlace(appIds) {
  if (!session.pristine || session.stale) return ["page"];
  closeApps();
  await quiet();
  await runLeftoverTimers();
  stopClock();
  let sections = readSections();
  let dirty = dirtySections(sections);
  // An app may keep its own copy of a provider's records, which writing them back does not refresh.
  if (dirty.includes("os.providers")) return dirty;
  // Restoring one section can disturb another, hence the second round.
  for (const restore of [restoreSections, restoreSections, restoreWhole]) {
    restore(dirty, sections);
    await settle();
    sections = readSections();
    dirty = dirtySections(sections);
    if (!dirty.length) break;
  }
  if (dirty.length) return dirty;
  restoreStorage();
  forgetRemovedTargets();
  await loadData(appIds);
  await beginAfresh();
  return [];
}

/** Forget everything that would survive a reload. */
async function wipe() {
  await drive(window.__SIM__?.resetState?.());
  localStorage.clear();
  sessionStorage.clear();
}
