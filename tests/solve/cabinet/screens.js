// A file manager without tags. Each row has a menu, and a move is ended in the folder that it leads to.
import { h, screen } from "/kit/index.js";

const ROOT = "/vault";
const button = (text, onTap) => h("button", { onTap, style: { padding: "12px" } }, text);
const parentOf = (path) => path.slice(0, path.lastIndexOf("/"));

export function Home({ data, temp }) {
  const folder = temp.folder ?? ROOT;
  const set = (values) => () => Object.assign(temp, values);
  const finish = (deed) => () => {
    deed(data.entries.find((each) => each.id === temp.chosen));
    Object.assign(temp, { chosen: null, asks: null, name: "", folder: temp.from ?? folder, from: null });
  };
  const place = (entry, home, name) => Object.assign(entry, { path: `${home}/${name}`, name });
  const naming = (deed) => [
    h("input", { placeholder: "Name", value: temp.name ?? "", onInput: (text) => (temp.name = text) }),
    button("Save", finish(deed)),
  ];
  const swatch = (ink) =>
    h("button", { onTap: () => (data.ink = ink), style: { width: "40px", height: "40px", background: ink } });
  const rows = (menus) =>
    data.entries
      .filter((each) => parentOf(each.path) === folder)
      .map((each) =>
        h(
          "div",
          {},
          button(each.name, each.isFolder ? set({ folder: each.path }) : () => {}),
          menus ? button("More", set({ chosen: each.id, asks: "what" })) : null,
        ),
      );
  const pages = {
    what: () => [
      button("Rename", set({ asks: "name" })),
      button("Move", set({ asks: "where", from: folder, folder: ROOT })),
      button("Delete", set({ asks: "sure" })),
    ],
    name: () => naming((entry) => place(entry, folder, temp.name)),
    folder: () => naming(() => data.entries.push(place({ id: `e${data.entries.length + 9}`, isFolder: true }, folder, temp.name))),
    where: () => [rows(false), button("Move here", finish((entry) => place(entry, folder, entry.name)))],
    sure: () => [button("Cancel", finish(() => {})), button("Yes", finish((entry) => data.entries.splice(data.entries.indexOf(entry), 1)))],
    ink: () => ["black", "red", "green", "blue", "orange"].map(swatch),
  };
  const listing = () => [
    button("Top", set({ folder: ROOT })),
    button("New folder", set({ asks: "folder" })),
    button("Ink", set({ asks: "ink" })),
    rows(true),
  ];
  return screen({ title: "Cabinet" }, (pages[temp.asks] ?? listing)());
}
