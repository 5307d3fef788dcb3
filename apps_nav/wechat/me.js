// The Me tab and the user's profile.

import { avatar, h, icon, optionRow, row, screen, section } from "/kit/index.js";
import { tabs, textEditor } from "./parts.js";

export function Me(page) {
  const { name, status } = page.data.user;
  const start = avatar(name, { large: true });
  return screen(
    { title: "Me", footer: tabs(page, "Me") },
    section(null, row(h("b", null, name), page.go("profile.open"), { start, detail: status })),
    section(
      null,
      row("Bookmarks", page.go("bookmarks.open"), { start: icon("bookmark") }),
      row("Settings", page.go("settings.open"), { start: icon("settings") }),
    ),
  );
}

export function Profile(page) {
  const { user } = page.data;
  return screen(
    { title: "Profile", back: page.back },
    section(
      null,
      row("Name", page.go("profile.name.open"), { value: user.name }),
      row("Status", page.go("profile.status.open"), { value: user.status }),
      row("Region", page.go("profile.region.open"), { value: user.region }),
    ),
    section(
      "Account",
      row("Handle", null, { value: user.handle }),
      row("Phone", null, { value: user.phone }),
      row("Email", null, { value: user.email }),
    ),
  );
}

export function EditName(page) {
  const ids = { inputId: "profile.name.input", saveId: "profile.name.submit" };
  return textEditor(page, { title: "Name", record: page.data.user, key: "name", required: true, ...ids });
}

export function EditStatus(page) {
  const ids = { inputId: "profile.status.input", saveId: "profile.status.submit" };
  return textEditor(page, { title: "Status", record: page.data.user, key: "status", ...ids });
}

export function EditRegion(page) {
  const { user } = page.data;
  const option = (region, id) =>
    optionRow(
      region,
      user.region === region,
      page.act(id, () => (user.region = region)),
    );
  return screen(
    { title: "Region", back: page.back },
    section(
      null,
      option("Chengdu", "profile.region.select.chengdu"),
      option("Hangzhou", "profile.region.select.hangzhou"),
      option("Lisbon", "profile.region.select.lisbon"),
      option("Singapore", "profile.region.select.singapore"),
      option("Toronto", "profile.region.select.toronto"),
    ),
  );
}
