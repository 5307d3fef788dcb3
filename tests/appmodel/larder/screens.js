import { button, field, h, nextId, optionRows, remove, row, screen, section, settingRow, toggle } from "/kit/index.js";

const UNITS = { g: ["Grams", "unit.select.g"], oz: ["Ounces", "unit.select.oz"] };

export function Home(page) {
  const { jars, settings } = page.data;
  const add = () => {
    if (!page.temp.name) return;
    jars.push({ id: nextId("j", jars), name: page.temp.name, price: 0, sealed: false, madeAt: page.timestamp });
    page.temp.name = "";
  };
  const jarRow = (jar) => {
    const params = { jarId: jar.id };
    const seal = toggle("Sealed", jar.sealed, page.act("jar.seal.toggle", () => (jar.sealed = !jar.sealed), params));
    const bin = button("Delete", page.act("jar.delete", () => remove(jars, jar), params));
    return row(jar.name, null, { value: `$${jar.price}`, end: h("span", null, seal, bin) });
  };
  return screen(
    { title: "Shelves" },
    field("Name", page.temp.name ?? "", { onInput: (text) => (page.temp.name = text) }),
    button("Add", page.act("jar.add.submit", add)),
    section("Jars", jars.map(jarRow)),
    section("Unit", optionRows(page, UNITS, settings.unit, (unit) => (settings.unit = unit))),
    settingRow(page, "Light", "light.toggle", settings, "light"),
    row("Cooler", { onTap: () => (settings.cooler = "cold") }),
  );
}
