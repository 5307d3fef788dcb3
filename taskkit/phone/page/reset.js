// Going back to a clean phone without loading the page again, and knowing when that cannot be done.

const pristine = {
  sections: null,
  storage: [],
  look: "",
  loadedApps: new Set(),
};

// What has happened since the last reset.
const used = {
  isTouched: false,
  openedApps: new Set(),
  loadedApps: new Set(),
  // Something that no comparison can vouch for, so the next reset reloads.
  isStale: false,
};

// Scripts that first ran in the middle of an episode, and may have kept something of it.
const lateScripts = [];

function noteLateScript() {
  const place = new Error().stack.split("\n").find((line) => line.includes(location.origin));
  if (!used.isTouched) return;
  used.isStale = true;
  if (place) lateScripts.push(place.slice(place.indexOf(location.origin)).replace(/:\d+:\d+\)?$/, ""));
}

function copyOf(value) {
  try {
    return structuredClone(value);
  } catch {
    return JSON.parse(toJson(value));
  }
}

const keep = (section) => ({ ...section, value: copyOf(section.value) });

/** `scripts` are imported first, so that they run on a clean phone. */
async function rememberPristine(scripts) {
  await drive(Promise.allSettled(scripts.map((address) => import(address))));
  await quiet();
  pristine.sections = new Map([...readSections()].map(([name, section]) => [name, keep(section)]));
  pristine.storage = [localStorage, sessionStorage].map((storage) => [storage, { ...storage }]);
  rememberAll();
  await idleAround();
  learnMachinery();
  restoreStorage();
  pristine.look = lookOfHome();
}

/** All that every reset does, with no app in it. */
async function idleAround() {
  runClock();
  __OS__.showRecents?.();
  await settle();
  await tidyUp();
}

/** The home screen, with all that lies over it. */
function lookOfHome() {
  const scrolled = [...document.querySelectorAll("*")].filter((element) => element.scrollTop || element.scrollLeft);
  return JSON.stringify([
    [...document.documentElement.attributes].map(({ name, value }) => [name, value]),
    document.body.outerHTML.replaceAll(/ (style|class)=""/g, ""),
    scrolled.map((element) => [element.scrollTop, element.scrollLeft]),
    document.activeElement?.tagName,
    document.title,
  ]);
}

// Taken before the simulator can replace them with methods that rename the keys.
const { setItem, removeItem } = Storage.prototype;

/** Apps keep more in storage than they show in the state, such as how far a list was scrolled. */
function restoreStorage() {
  for (const [storage, items] of pristine.storage) {
    for (const key of Object.keys(storage)) if (!Object.hasOwn(items, key)) removeItem.call(storage, key);
    for (const [key, item] of Object.entries(items)) setItem.call(storage, key, item);
  }
}

const withSortedKeys = (_, value) =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

function sameSection(one, other) {
  if (!one || !other || one.json.length !== other.json.length) return false;
  const sorted = (section) => JSON.stringify(JSON.parse(section.json), withSortedKeys);
  return one.json === other.json || sorted(one) === sorted(other);
}

function dirtySections(sections) {
  const names = new Set([...sections.keys(), ...pristine.sections.keys()]);
  return [...names].filter((name) => !sameSection(sections.get(name), pristine.sections.get(name)));
}

/** Load apps' heavy data (all apps' for null). What that adds to the state belongs to the pristine state. */
async function loadData(appIds) {
  const isLoaded = (id) => pristine.loadedApps.has(id) || used.loadedApps.has(id);
  const wanted = (appIds ?? installedApps().map((app) => app.id)).filter((id) => !isLoaded(id));
  if (!wanted.length) return;
  const before = readSections();
  // A page that set-up has reloaded has no pristine state.
  const isClean = pristine.sections && !used.isTouched && !used.openedApps.size;
  for (const id of wanted) {
    try {
      await drive(__SIM__.waitForData?.([id]));
      (isClean ? pristine : used).loadedApps.add(id);
    } catch (error) {
      // A build may lack an app's data set. That matters only to a caller who names the app.
      if (appIds) throw error;
    }
    await quiet();
    if (isClean) remember(id);
  }
  for (const [name, section] of readSections()) {
    if (sameSection(section, before.get(name))) continue;
    if (isClean) pristine.sections.set(name, keep(section));
    else used.isStale = true;
  }
  if (isClean) pristine.look = lookOfHome();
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
  for (const name of names.filter((candidate) => pristine.sections.has(candidate))) {
    const { group, key, value } = pristine.sections.get(name);
    if (group === "apps") restoreApp(key, sections.get(name)?.value, value);
    else os[key] = patchBetween(sections.get(name)?.value, value, Infinity);
  }
  __SIM__.setState({ os }, { deep: true });
}

/** The patch that gives each table with keys to spare the value `replacing(wanted)`. */
function patchOfGrown(current, wanted, replacing) {
  if (!isRecord(current) || !isRecord(wanted)) return undefined;
  if (Object.keys(current).some((key) => !(key in wanted))) return replacing(wanted);
  const inner = Object.keys(wanted).map((key) => [key, patchOfGrown(current[key], wanted[key], replacing)]);
  const grown = inner.filter(([, patch]) => patch !== undefined);
  return grown.length ? Object.fromEntries(grown) : undefined;
}

/** A merge removes no key, but it does not merge a table into a list, so the table is made a list first. */
function restoreGrownTables(names, sections) {
  const system = names.map((name) => [name, pristine.sections.get(name)]).filter(([, own]) => own?.group === "os");
  for (const replacing of [() => [], copyOf]) {
    const os = system.map(([name, { key, value }]) => [key, patchOfGrown(sections.get(name)?.value, value, replacing)]);
    __SIM__.setState({ os: Object.fromEntries(os) }, { deep: true });
  }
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
  for (const { group, key, value } of pristine.sections.values()) state[group][key] = copyOf(value);
  __SIM__.setState(state, { deep: false });
}

/** No patch reaches the file system. Any other change to it than a new file is left to a reload. */
async function deleteAddedFiles(sections) {
  const [clean, now] = [pristine.sections, sections].map((each) => each.get("os.fileSystem")?.value.nodes ?? []);
  const known = new Set(clean.map(({ id }) => id));
  const added = now.filter(({ id }) => !known.has(id));
  for (const { path } of added) await drive(window.__SIM_FS__?.delete(path));
  return added.length > 0;
}

/** Close the apps and write the pristine state back. Gives the sections that did not come back. */
async function tidyUp() {
  closeApps();
  await quiet();
  await runLeftoverTimers();
  stopClock();
  let sections = readSections();
  if (await deleteAddedFiles(sections)) sections = readSections();
  let dirty = dirtySections(sections);
  // Restoring one section can disturb another, hence the second round.
  for (const restore of [restoreSections, restoreSections, restoreGrownTables, restoreWhole]) {
    restore(dirty, sections);
    await settle();
    sections = readSections();
    dirty = dirtySections(sections);
    if (!dirty.length) break;
  }
  return dirty;
}

/** Go back to the pristine phone. Gives what did not come back, for which a reload is needed. */
async function resetInPlace(appIds) {
  if (!pristine.sections || used.isStale || memory.inDoubt || memory.running.length) return ["page"];
  const dirty = await tidyUp();
  if (dirty.length) return dirty;
  let redraws = restoreMemory(used.openedApps);
  if (redraws) {
    await settle();
    redraws = dirtySections(readSections()).length ? null : restoreMemory(used.openedApps);
  }
  if (redraws !== false) return ["memory"];
  if (lookOfHome() !== pristine.look) return ["home screen"];
  restoreStorage();
  forgetRemovedTargets();
  Object.assign(used, { isTouched: false, openedApps: new Set(), loadedApps: new Set() });
  await loadData(appIds);
  await beginAfresh();
  return [];
}

/** Forget everything that would survive a reload. Gives the scripts for the next page to import at once. */
async function wipe() {
  await drive(window.__SIM__?.resetState?.());
  localStorage.clear();
  sessionStorage.clear();
  return lateScripts;
}
