// The least that speaks the page protocol: one app, whose screen is the markup in its state.

const screen = document.getElementById("activity-container-1");
const keyboard = document.querySelector("[data-keyboard]");
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const state = { os: { unwritable: 0 }, apps: { bench: { html: "", log: [], bootedAt: Date.now() } } };

// A tab's name outlives a reload, so only the first boot draws one.
window.name ||= Math.random();
window.drawnAtBoot = Math.random();

window.state = state;
window.log = (entry) => state.apps.bench.log.push(entry);
window.show = (html) => screen.replaceChildren(document.createRange().createContextualFragment(html));

window.__SIM__ = {
  getState: () => state,
  setState({ apps }) {
    Object.assign(state.apps.bench, apps?.bench);
    if (apps?.bench && "html" in apps.bench) show(apps.bench.html);
  },
};

window.__OS__ = {
  getState: () => ({ tasks: [], activeAppId: "bench" }),
  getAppRoute: () => ({ app: "bench", path: "/" }),
  goHome: () => (keyboard.hidden = true),
};

const send = (element, type, clientX) =>
  element.dispatchEvent(new MouseEvent(type, { bubbles: true, clientX }));

window.__SIM_INPUT__ = {
  tap(x, y) {
    const element = document.elementFromPoint(x, y);
    if (element.matches("input, select")) element.focus();
    if (element.matches("input")) keyboard.hidden = false;
    send(element, "click", x);
  },
  doubleTap: (x, y) => send(document.elementFromPoint(x, y), "dblclick"),
  async longPress(x, y, ms) {
    const element = document.elementFromPoint(x, y);
    send(element, "pointerdown");
    await sleep(ms);
    send(element, "pointerup");
  },
  async type(text, { clear }) {
    const field = document.activeElement;
    field.value = (clear ? "" : field.value) + text;
    send(field, "input");
  },
  async swipe(from, to) {
    await sleep(300);
    const list = document.elementFromPoint(from.x, from.y).closest(".list");
    list?.scrollBy((from.x - to.x) * 1.5, (from.y - to.y) * 1.5);
    log(`swipe ${Math.sign(to.x - from.x)} ${Math.sign(to.y - from.y)}`);
  },
  drag: async (from, to) => log(`drag ${from.x} ${from.y} ${to.x} ${to.y}`),
  back: () => (keyboard.hidden ? log("back") : (keyboard.hidden = true)),
  home: () => log("home"),
  enter: () => log("enter"),
};
