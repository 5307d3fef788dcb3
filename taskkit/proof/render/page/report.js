"use strict";

const form = document.getElementById("filters");
const fields = form.elements;
const tasks = [...document.querySelectorAll(".task")];
const texts = new Map();

function textOf(task) {
  if (!texts.has(task)) texts.set(task, task.textContent.toLowerCase());
  return texts.get(task);
}

function applyFilters() {
  const { text, outcome, suite, probe, kind } = Object.fromEntries(new FormData(form));
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const finding = `${probe && ` ${probe}`}:${kind}`;
  for (const task of tasks) {
    task.hidden = !(
      (!outcome || task.dataset.outcome === outcome) &&
      (!suite || task.dataset.suite === suite) &&
      (!(probe || kind) || ` ${task.dataset.findings}`.includes(finding)) &&
      words.every((word) => textOf(task).includes(word))
    );
  }
  fields.shown.value = `${tasks.filter((task) => !task.hidden).length} of ${tasks.length} shown`;
}

function setFilters(values) {
  for (const name of ["text", "outcome", "suite", "probe", "kind"]) fields[name].value = values[name] ?? "";
  applyFilters();
}

function reveal(hash) {
  const id = new URLSearchParams(`id=${hash.slice(1)}`).get("id"); // decodes, and never throws
  const task = tasks.find((task) => task.id === id);
  if (!task) return;
  if (task.hidden) setFilters({});
  task.open = true;
  task.scrollIntoView();
  task.firstElementChild.focus({ preventScroll: true });
}

function moveFocus(from, offset) {
  const shown = tasks.filter((task) => !task.hidden);
  shown[shown.indexOf(from) + offset]?.firstElementChild.focus();
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  setFilters({});
});

document.addEventListener("click", ({ target }) => {
  const shortcut = target.closest("[data-filter]");
  if (shortcut) {
    setFilters(shortcut.dataset);
    document.getElementById("tasks").scrollIntoView();
    fields.outcome.focus({ preventScroll: true });
  }
  // A link to the address that is already shown fires no hashchange.
  if (target.hash && target.hash === location.hash) reveal(target.hash);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && event.target !== fields.text) fields.text.focus();
  else if (offset && event.target.matches(".task > summary")) moveFocus(event.target.parentElement, offset);
  else if (offset === 1 && event.target === fields.text) moveFocus(null, 1);
  else return;
  event.preventDefault();
});

addEventListener("hashchange", () => reveal(location.hash));
form.hidden = false;
applyFilters();
reveal(location.hash);
