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
  // The sections as Python last got them, and the token that it got them under.
  sent: new Map(),
  sentAs: null,
};

async function boot() {
  if (document.readyState !== "complete") await firstEvent(window, "load");
  const hasBegun = () => Object.keys(window).some((name) => name.startsWith("__SIM"));
  if (!(await comesUp(speaksProtocol, hasBegun))) return false;
  clock.startsAt = config.clockAt ?? window.__SIM_TIME__?.now();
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

const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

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
  await withDateStopped(() => loadData([app.id]));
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

