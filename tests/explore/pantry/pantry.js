// A simulator with one app that declares nothing. One control has a tag; with ?faulty, another throws.

const JARS = ["Barley", "Cumin", "Lentils", "Oats", "Rice", "Salt"];
const state = {
  os: {},
  apps: { pantry: { jars: JARS.map((name) => ({ id: name.toLowerCase(), name })), metric: true, memo: "" } },
};
const data = () => state.apps.pantry;
let [app, path, dialog, held, draft] = [null, "/", null, null, ""];

const go = (to) => ([path, dialog, held, draft] = [to, null, null, ""]);
const button = (text, act, more = "") => `<button data-do="${act}" ${more}>${text}</button>`;
const field = (name) => `<input placeholder="${name}" value="${draft}">`;
const PLUS = '<svg class="set set-plus" width="20" height="20"><path d="M0 9h20M9 0v20"/></svg>';

const DOES = {
  open: (id) => go(`/jars/${id}`),
  go,
  ask: () => (dialog = "add"),
  close: () => go(path),
  save() {
    data().jars.push({ id: "fresh", name: draft });
    go("/");
  },
  discard() {
    data().jars = data().jars.filter(({ id }) => id !== held);
    go("/");
  },
  units: () => (data().metric = !data().metric),
  leave: () => (app = "elsewhere"),
  fail() {
    throw new Error("the shelf gave way");
  },
};

function page() {
  if (path === "/options") return `<h1>Options</h1>${button("Metric units", "units")}${button("Help", "leave")}`;
  if (path === "/memo") return `<h1>Memo</h1>${field("Write here")}`;
  if (path !== "/") return `<h1>${data().jars.find(({ id }) => path.endsWith(id)).name}</h1>`;
  return `<h1>Pantry</h1>${location.search ? button("Shake", "fail") : ""}
    <ul>${data().jars.map(({ id, name }) => button(name, `open ${id}`)).join("")}</ul>
    ${button(PLUS, "ask")}${button("Memo", "go /memo")}
    ${button("Options", "go /options", 'data-trigger="nav.options"')}`;
}

const DIALOGS = {
  add: () => `<p>New jar</p>${field("Name")}${button("Cancel", "close")}
    ${button("Keep", "save", draft ? "" : "disabled")}`,
  menu: () => `<p>Jar menu</p>${button("Discard", "discard")}`,
};

function draw() {
  const layer = dialog ? `<div class="layer">${DIALOGS[dialog]()}</div>` : "";
  document.getElementById("activity-container-1").innerHTML = page() + layer;
}

const orderAt = (x, y) => document.elementFromPoint(x, y).closest("[data-do]")?.dataset.do.split(" ") ?? [];

window.__SIM__ = {
  getState: () => state,
  setState: ({ apps }) => Object.assign(data(), apps?.pantry),
};

window.__OS__ = {
  getState: () => ({ tasks: [], activeAppId: app }),
  getAppRoute: () => ({ app, path }),
  goHome: () => (app = null),
  openApp(id) {
    app = id;
    go("/");
    draw();
  },
};

window.__SIM_INPUT__ = {
  tap(x, y) {
    const [act, argument] = orderAt(x, y);
    if (!act) return document.elementFromPoint(x, y).focus();
    DOES[act](argument);
    draw();
  },
  longPress(x, y) {
    const [act, id] = orderAt(x, y);
    if (act === "open") [dialog, held] = ["menu", id];
    draw();
  },
  type(text) {
    draft = text;
    draw();
  },
  back() {
    if (path === "/memo") data().memo = draft;
    go("/");
    draw();
  },
};
