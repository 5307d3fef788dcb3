// An app that differs from its declaration in every way that a crawl should tell.
import { h, row, screen, section, settingRow } from "/kit/index.js";

const plain = (title) => (page) => screen({ title, back: page.back });
const untagged = (text, onTap) => h("button", { onTap }, text);
const jump = (route) => () => __OS__.openApp("garden", route);
const tagged = (id, onTap) => h("button", { "data-trigger": id, onTap }, id);

export function Home(page) {
  const plants = page.data.plants.map(({ id, name }) => row(name, page.go("plant.open", { id })));
  const veil = h("div", { style: { position: "absolute", inset: "0" } });
  return screen(
    { title: "Garden" },
    section(null, plants, row("Shed", page.go("shed.open")), row("Diary", page.go("diary.open"))),
    untagged("More", () => (page.temp.more = true)),
    page.temp.more ? row("Tools", page.go("tools.open")) : null,
    untagged("Pond", jump("/pond")),
    tagged("gate.open", jump("/pond")),
    h("div", { style: { position: "relative" } }, tagged("cellar.open", jump("/cellar")), veil),
  );
}

export function Plant(page) {
  const plant = page.record(page.data.plants, page.params.id);
  return screen(
    { title: plant.name, back: page.back },
    h("div", {}, h("b", {}, "Height"), h("i", {}, `${plant.height} cm`)),
    plant.blooms ? row("Bloom", page.go("bloom.open")) : null,
    untagged("Short cut", jump("/tools")),
  );
}

export const Shed = (page) =>
  screen({ title: "Shed", back: page.back }, settingRow(page, "Lamp", "shed.lamp.toggle", page.data, "lampOn"));

export function Diary(page) {
  const save = () => page.temp.text && page.data.notes.push({ id: "n1", text: page.temp.text });
  const crash = () => {
    Element.prototype.getBoundingClientRect = () => {
      throw new Error("the page is broken");
    };
  };
  return screen(
    { title: "Diary", back: page.back },
    h("input", { placeholder: "Note", value: page.temp.text ?? "", onInput: (text) => (page.temp.text = text) }),
    row("Save", page.act("diary.note.submit", save)),
    page.temp.text ? null : h("p", { "data-action": "diary.page.crash", onTap: crash }, "Crash"),
  );
}

export const [Bloom, Tools, Pond, Gate, Cellar, Sled, Maze] = "Bloom Tools Pond Gate Cellar Sled Maze".split(" ").map(plain);
